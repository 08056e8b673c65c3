"""BLEU, chrF and TER, by sacreBLEU. Each segment is measured once, and any stretch is a sum."""

from collections.abc import Sequence
from typing import NamedTuple

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from dragoman.errors import InputError
from dragoman.progress import Progress, silent, track
from dragoman.project.ter import QuickTER

TOKENIZERS = ("13a", "intl", "char", "zh", "none")


class Scores(NamedTuple):
    bleu: float
    chrf: float
    ter: float


class Scorer:
    def __init__(
        self,
        drafts: Sequence[str],
        references: Sequence[Sequence[str]],
        *,
        tokenize: str = "13a",
        lowercase: bool = False,
        progress: Progress = silent,
    ) -> None:
        """`references` holds one or more translations of the whole text."""
        if tokenize not in TOKENIZERS:
            raise InputError(f"Unknown tokenizer {tokenize!r}. Choose from {', '.join(TOKENIZERS)}.")
        if not drafts:
            raise InputError("There is nothing to score: the files are empty.")
        unspaced = tokenize in ("char", "zh")
        self._metrics = (
            BLEU(lowercase=lowercase, tokenize=tokenize, force=True),
            CHRF(lowercase=lowercase),
            QuickTER(normalized=unspaced, asian_support=unspaced),
        )
        self._statistics = [
            [
                metric._extract_corpus_statistics([drafts[at]], [[text[at]] for text in references])[0]
                for metric in self._metrics
            ]
            for at in track(range(len(drafts)), "Scoring", progress)
        ]

    def scores(self, lines: range | None = None) -> Scores:
        rows = self._statistics if lines is None else self._statistics[lines.start : lines.stop]
        return Scores(
            *(
                metric._aggregate_and_compute(list(column)).score
                for metric, column in zip(self._metrics, zip(*rows, strict=True), strict=True)
            )
        )

    @property
    def signatures(self) -> list[str]:
        """What another person needs to get the same scores."""
        return [
            f"{name}|{metric.get_signature()}"
            for name, metric in zip(("BLEU", "chrF2", "TER"), self._metrics, strict=True)
        ]


def chunks_of(lines: int, chunks: int) -> list[range]:
    """Stretches of nearly equal length, none empty."""
    chunks = min(chunks, lines)
    return [range(at * lines // chunks, (at + 1) * lines // chunks) for at in range(chunks)]
