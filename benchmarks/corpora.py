"""The public corpora, as the benchmarks split and score them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

Pair = tuple[str, str]

_SEED_PAIRS = 6193  # en-ps/base: Wikipedia sentences up to here, then news


@dataclass(frozen=True)
class Corpus:
    name: str
    train: list[Pair]
    tune: list[Pair]  # empty if each system is to hold out its own
    test: list[Pair]

    @property
    def languages(self) -> list[str]:
        return self.name.split("-")

    @property
    def tokenised(self) -> bool:
        """Whether the text came tokenised and lowercased, and is to be used as it is."""
        return self.name == "ja-en"

    def scores(self, drafts: Sequence[str], references: Sequence[str]) -> tuple[float, float]:
        """sacreBLEU's BLEU and chrF. Translation into English is scored without case."""
        lowercase = self.name.endswith("-en")
        bleu = BLEU(lowercase=lowercase, tokenize="none" if self.tokenised else "13a", force=True)
        chrf = CHRF(lowercase=lowercase)
        return bleu.corpus_score(drafts, [references]).score, chrf.corpus_score(drafts, [references]).score


def load(data: Path, name: str, limit: int | None = None) -> Corpus:
    """A corpus by its folder's name. A limit keeps that many training pairs, and a tenth as many others."""

    def part(stem: str) -> list[Pair]:
        return read_pairs(data / name / stem, *name.split("-"))

    tune: list[Pair]
    if name == "en-prs":
        train, tune, test = part("base"), [], part("doc")
    elif name == "en-ps":
        base = part("base")
        train, tune, test = base[:_SEED_PAIRS], [], base[_SEED_PAIRS:]
    else:
        train, tune, test = part("train"), part("dev"), part("test")
    few = limit and limit // 10
    return Corpus(name, train[:limit], tune[:few], test[:few])


def held_out(pairs: Sequence[Pair], size: int) -> tuple[list[Pair], list[Pair]]:
    """The pairs to train on, and `size` evenly spread ones to tune on."""
    chosen = {number * len(pairs) // size for number in range(size)}
    return [pair for at, pair in enumerate(pairs) if at not in chosen], [pairs[at] for at in sorted(chosen)]


def first_chunk(corpus: Corpus) -> list[Pair]:
    """What the first round of the report's loop learns, when the document is cut in six."""
    return corpus.test[: -(-len(corpus.test) // 6)]


def sources(pairs: Iterable[Pair]) -> list[str]:
    return [source for source, _ in pairs]


def targets(pairs: Iterable[Pair]) -> list[str]:
    return [target for _, target in pairs]


def read_lines(path: Path) -> list[str]:
    return path.read_bytes().decode().removesuffix("\n").split("\n")


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())
    return path


def read_pairs(stem: Path, source: str, target: str) -> list[Pair]:
    return list(zip(read_lines(Path(f"{stem}.{source}")), read_lines(Path(f"{stem}.{target}")), strict=True))


def write_pairs(stem: Path, pairs: Sequence[Pair]) -> tuple[Path, Path]:
    return write_lines(Path(f"{stem}.src"), sources(pairs)), write_lines(Path(f"{stem}.trg"), targets(pairs))
