"""BLEU, and the paired bootstrap interval of a difference in it (Koehn 2004)."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics import BLEU

from dragoman.kernels.ragged import Array

_SAMPLES = 1000


def statistics(
    drafts: Sequence[str], references: Sequence[Sequence[str]], *, cased: bool, tokenised: bool
) -> Array:
    metric = BLEU(lowercase=not cased, tokenize="none" if tokenised else "13a", effective_order=True)
    scores = map(metric.sentence_score, drafts, references)
    return np.array([[*score.counts, *score.totals, score.sys_len, score.ref_len] for score in scores])


def bleu(rows: Array) -> float:
    totals = rows.sum(axis=0).tolist()
    return BLEU.compute_bleu(totals[:4], totals[4:8], *totals[8:], smooth_method="exp").score


def interval(rows: Array, baseline: Array) -> tuple[float, float]:
    """Where 95% of the differences lie, when both systems are scored on the same redrawn sentences."""
    draws = np.random.default_rng(0).integers(len(rows), size=(_SAMPLES, len(rows)))
    low, high = np.percentile([bleu(rows[draw]) - bleu(baseline[draw]) for draw in draws], [2.5, 97.5])
    return float(low), float(high)
