"""Building a 4-gram language model on the English of `large`, beside KenLM's lmplz."""

from collections import defaultdict
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import options, report
from benchmarks.corpora import read_lines, write_lines
from benchmarks.measure import Cost, apart, run, timed
from benchmarks.peers.moses import Moses
from benchmarks.peers.text import tokenised
from dragoman.kernels.ragged import Ragged
from dragoman.lm.counts import END
from dragoman.lm.kneser_ney import LanguageModel


def main() -> None:
    given = options.parser(__doc__, "moses").parse_args()
    moses = Moses(given.moses)
    lines = [tokenised(line) for line in read_lines(given.data / "large/train.en")[: given.limit]]
    with TemporaryDirectory() as name:
        folder = Path(name)
        text = write_lines(folder / "text.txt", lines)
        _build(write_lines(folder / "warm-up.txt", lines[:10]))  # compiles the kernels
        our = apart(_timed_build, text)
        estimate = moses.lmplz(text, folder / "lm.arpa")
        usable = estimate + run([given.moses / "bin/build_binary", folder / "lm.arpa", folder / "lm.bin"])
    costs = {
        "dragoman, to mappable arrays": our,
        "lmplz, to ARPA": estimate,
        "lmplz and build_binary": usable,
    }
    report.table(
        f"A 4-gram model of {sum(len(line.split()) for line in lines):,} tokens, from a tokenised file",
        ["Builder", "CPU seconds", "Times dragoman's", "Peak MB"],
        [[builder, cost.cpu, cost.cpu / our.cpu, cost.megabytes] for builder, cost in costs.items()],
    )


def _timed_build(text: Path) -> Cost:
    _build(text.with_name("warm-up.txt"))
    return timed(lambda: _build(text))[1]


def _build(text: Path) -> None:
    ids: dict[str, int] = defaultdict(count(END + 1).__next__)
    sentences = Ragged.of([[ids[word] for word in line.split()] for line in read_lines(text)])
    model = LanguageModel.train(sentences, 4, END + 1 + len(ids))
    write_lines(text.with_name("words.txt"), ids)
    for name, array in model._asdict().items():
        np.save(text.with_name(name), array)


if __name__ == "__main__":
    main()
