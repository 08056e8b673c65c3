"""`dragoman word-align` beside eflomal: time, and alignment error rate on the KFTT's manual links."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks import options, ours, report
from benchmarks.corpora import read_lines, read_pairs, write_pairs
from benchmarks.measure import run
from dragoman.alignment.symmetrise import symmetrise
from dragoman.kernels.ragged import Ragged


def main() -> None:
    given = options.parser(__doc__, "python").parse_args()
    gold = _links(read_lines(given.data / "gold-align/kftt.align"))
    pairs = read_pairs(given.data / "gold-align/kftt", "ja", "en")
    pairs += read_pairs(given.data / "ja-en/train", "ja", "en")[: given.limit]
    # The gold counts an ideographic space as a token, and eflomal would drop it.
    pairs = [(source.replace("\u3000", "＿"), target.replace("\u3000", "＿")) for source, target in pairs]

    with ours.scratch() as folder:
        source, target = write_pairs(folder / "corpus", pairs)
        links, forward, backward = (folder / name for name in ("links", "forward", "backward"))
        our = run([*ours.DRAGOMAN, "word-align", source, target, "-o", links, "--jobs", 1])
        eflomal = given.python.with_name("eflomal-align")
        their = run([given.python, eflomal, "-s", source, "-t", target, "-f", forward, "-r", backward])

        def first(path: Path) -> Ragged:
            return _links(read_lines(path)[: gold.rows])

        results = {
            "dragoman": (our, first(links)),
            "eflomal": (their, symmetrise(first(forward), first(backward), "grow-diag-final-and")),
        }
    report.table(
        f"Aligning {len(pairs):,} pairs in both directions",
        ["Aligner", "CPU seconds", "Times dragoman's", "Peak MB", "AER"],
        [
            [name, cost.cpu, cost.cpu / our.cpu, cost.megabytes, error_rate(found, gold)]
            for name, (cost, found) in results.items()
        ],
    )


def error_rate(found: Ragged, gold: Ragged) -> float:
    """AER in percent, where every gold link is sure."""
    shared = sum(len(set(found.row(n)) & set(gold.row(n))) for n in range(gold.rows))
    return 100 * (1 - 2 * shared / (len(found.values) + len(gold.values)))


def _links(lines: Sequence[str]) -> Ragged:
    rows = ([link.split("-") for link in line.split()] for line in lines)
    return Ragged.of([sorted(int(source) << 16 | int(target) for source, target in row) for row in rows])


if __name__ == "__main__":
    main()
