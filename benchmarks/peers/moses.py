"""Moses: training with MGIZA and lmplz, tuning with batch MIRA, and binarising for Moses2."""

import gzip
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from benchmarks.corpora import Pair, write_lines, write_pairs
from benchmarks.measure import Cost, run

_LONGEST_SENTENCE = 100  # MGIZA's limit
_WIDEST_RATIO = 9  # likewise
_REORDERING = "wbe-msd-bidirectional-fe"


def cube_pruning(pops: int) -> list[str]:
    return ["-search-algorithm", "1", "-cube-pruning-pop-limit", str(pops), "-stack", str(pops)]


def stack_search(size: int) -> list[str]:
    return ["-search-algorithm", "0", "-stack", str(size)]


@dataclass(frozen=True)
class Moses:
    """Each step reads tokenised text, and writes into a folder of its own."""

    root: Path  # a built mosesdecoder checkout

    def lmplz(self, text: Path, arpa: Path) -> Cost:
        options = ["--order", 4, "--memory", "1G", "--temp_prefix", arpa.parent, "--discount_fallback"]
        return run([self.root / "bin/lmplz", *options], stdin=text, stdout=arpa)

    def train(self, folder: Path, pairs: Sequence[Pair], mgiza: Path) -> Cost:
        write_pairs(folder / "corpus", [pair for pair in pairs if _alignable(pair)])
        cost = self.lmplz(write_lines(folder / "lm.txt", (target for _, target in pairs)), folder / "lm.arpa")
        cost += run([self.root / "bin/build_binary", folder / "lm.arpa", folder / "lm.bin"])
        tools = folder / "tools"
        tools.mkdir()
        for tool in ("bin/mgiza", "bin/mkcls", "bin/snt2cooc", "scripts/merge_alignment.py"):
            (tools / Path(tool).name).symlink_to(mgiza / "mgizapp" / tool)
        return cost + run(
            [
                *(self.root / "scripts/training/train-model.perl", "-root-dir", folder),
                *("-corpus", folder / "corpus", "-f", "src", "-e", "trg", "-lm", f"0:4:{folder}/lm.bin:8"),
                *("-external-bin-dir", tools, "-mgiza", "-mgiza-cpus", 1, "-cores", 1),
                *("-alignment", "grow-diag-final-and", "-reordering", _REORDERING, "-max-phrase-length", 7),
            ]
        )

    def tune(
        self, folder: Path, trained: Path, pairs: Sequence[Pair], iterations: int, start: Path | None = None
    ) -> Cost:
        """Tune a trained model, from the weights of an earlier tuning if `start` is its folder."""
        config = (trained / "model/moses.ini").read_text()
        if start:
            config = config.partition("[weight]")[0] + _weights(start)
        (folder / "start.ini").write_text(config)
        return run(
            [
                *(self.root / "scripts/training/mert-moses.pl", *write_pairs(folder / "tune", pairs)),
                *(self.root / "bin/moses", folder / "start.ini", "--mertdir", self.root / "bin"),
                *("--working-dir", folder, "--batch-mira", "--maximum-iterations", iterations),
                *("--return-best-dev", "--predictable-seeds"),
                *("--decoder-flags", " ".join([*cube_pruning(400), "-v 0"])),
            ],
            cwd=folder,
        )

    def binarise(self, folder: Path, trained: Path, tuned: Path) -> Cost:
        """Make a ProbingPT table with the reordering scores inside, and a moses.ini for Moses2.

        Moses's own script for this needs CMPH and SALM. Like it, this keeps 100 translations of a phrase.
        """
        table = folder / "table.txt"
        write_lines(table, _joined_tables(trained / "model"))
        cost = run(
            [
                *(self.root / "bin/CreateProbingPT", "--input-pt", table, "--output-dir", folder / "table"),
                *("--num-scores", 4, "--num-lex-scores", 6, "--log-prob"),
            ]
        )
        table.unlink()
        config = (trained / "model/moses.ini").read_text().partition("[weight]")[0]
        config = re.sub(r"PhraseDictionaryMemory(.*)path=\S+", rf"ProbingPT\1path={folder}/table", config)
        config = re.sub(r"(LexicalReordering .*)path=\S+", r"\1property-index=0", config)
        (folder / "moses.ini").write_text(config + _weights(tuned))
        return cost

    def moses2(self, binarised: Path, search: Sequence[str]) -> list[object]:
        """The command that translates lines."""
        return [self.root / "bin/moses2", "-f", binarised / "moses.ini", "-threads", 1, *search]


def _alignable(pair: Pair) -> bool:
    shorter, longer = sorted(len(side.split()) for side in pair)
    return shorter > 0 and longer <= min(_LONGEST_SENTENCE, _WIDEST_RATIO * shorter)


def _weights(tuned: Path) -> str:
    return "".join((tuned / "moses.ini").read_text().partition("[weight]")[1:])


def _joined_tables(model: Path) -> Iterator[str]:
    reordering = {
        (source, target): scores
        for source, target, scores in _rows(model / f"reordering-table.{_REORDERING}.gz")
    }
    for _, rows in groupby(_rows(model / "phrase-table.gz"), key=lambda row: row[0]):
        for row in sorted(rows, key=lambda row: -float(row[2].split()[2]))[:100]:
            yield " ||| ".join([*row[:5], "", f"{{{{LexRO {reordering[row[0], row[1]]}}}}}"])


def _rows(table: Path) -> Iterator[list[str]]:
    with gzip.open(table, "rt", encoding="utf-8", newline="\n") as lines:
        for line in lines:
            yield [field.strip(" \n") for field in line.split("|||")]
