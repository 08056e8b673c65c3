"""What speaks for a bead: the log odds of its sentences as a translation, against chance neighbours."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.alignment.sentences.band import Band
from dragoman.alignment.sentences.lattice import LONGEST, PAIRED, SHAPES, cell_at
from dragoman.alignment.sentences.lexicon import Direction, Lexicon
from dragoman.alignment.sentences.sides import Side
from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array

_USUAL_SHAPES = np.array([0.8, 0.04, 0.04, 0.004, 0.004, 0.004, 0.001, 0.001, 0.03, 0.03])
_USUAL_SPREAD = 0.16
_USUAL_BEADS = 50  # how many beads the usual values are worth, against those found
_WORD_WEIGHT = 0.45  # of each direction. Under a half, since the words of a sentence are not independent.
_PADDING = 4  # characters, which steady the length ratio of very short sentences
_FREEDOM = 5  # of Student's t, whose tails forgive a translator's added explanation
_T_SCALE = 0.85  # its scale, in standard deviations of the data
_T_PEAK = math.lgamma((_FREEDOM + 1) / 2) - math.lgamma(_FREEDOM / 2) - math.log(_FREEDOM * math.pi) / 2


class Habits(NamedTuple):
    """How this translator works, whatever the words."""

    shapes: Array  # log probabilities
    ratio: float  # the usual log of a target's length over its source's
    spread: float  # of that log, for a sentence of typical length
    breaks: Array  # the score of a bead whose [source, target] opens a paragraph or does not
    inner_break: float  # the score of each paragraph break inside a bead

    @staticmethod
    def guess(documents: Sequence[tuple[Side, Side]]) -> "Habits":
        # Not the ratio of the totals, which a missing chapter would upset.
        source, target = (
            np.log(np.concatenate([side.lengths for side in sides]) + _PADDING).mean()
            for sides in zip(*documents, strict=True)
        )
        return Habits(
            np.log(_USUAL_SHAPES), float(target - source), 1.3 * _USUAL_SPREAD, np.zeros((2, 2)), 0.0
        )

    def refitted(self, documents: Sequence[tuple[Side, Side]], beads: Sequence[Array]) -> "Habits":
        """The habits that the documents' BEAD records show."""
        found = np.concatenate(beads)
        counts = np.bincount(found["shape"], found["chance"], len(SHAPES)) + _USUAL_BEADS * _USUAL_SHAPES
        paired = found[found["shape"] < PAIRED]
        weights = paired["chance"]
        source, target = (
            np.hstack(
                [_facts(d[side], b[b["shape"] < PAIRED], side) for d, b in zip(documents, beads, strict=True)]
            )
            for side in (0, 1)
        )

        # One step of EM for Student's t.
        ratios, scales = target[0] - source[0], (source[1] + target[1]) / 2
        trust = weights * (_FREEDOM + 1) / (_FREEDOM + (ratios - self.ratio) ** 2 / scales / self.spread**2)
        ratio = ((trust / scales) @ ratios + self.ratio) / ((trust / scales).sum() + 1)
        squares = trust @ ((ratios - ratio) ** 2 / scales) + _USUAL_BEADS * _USUAL_SPREAD**2
        spread = math.sqrt(squares / (weights.sum() + _USUAL_BEADS))

        opening = np.bincount((2 * source[2] + target[2]).astype(int), weights, 4).reshape(2, 2)
        apart = np.outer(opening.sum(axis=1), opening.sum(axis=0)) / (weights.sum() + 1e-9)
        crossed = weights @ (source[3] + target[3])
        by_chance = weights @ (source[4] + target[4])
        return Habits(
            np.log(counts / counts.sum()),
            float(ratio),
            spread,
            np.log((opening + 1) / (apart + 1)),
            math.log((crossed + 1) / (by_chance + 1)),
        )


class Runs(NamedTuple):
    """At [n - 1, end], facts about the n sentences before `end`."""

    length: Array  # its log
    variance: Array  # of the length ratio, relative to that of a typical sentence
    surprise: Array  # minus the log density of such a length, among runs of n
    opens: Array
    breaks: Array  # paragraph breaks inside

    @staticmethod
    def of(side: Side) -> "Runs":
        ends = np.arange(side.size + 1)
        starts = np.maximum(ends - np.arange(1, LONGEST + 1)[:, None], 0)
        totals, opened = (np.append(0, np.cumsum(values)) for values in (side.lengths, side.opens))
        length = np.log(totals[ends] - totals[starts] + _PADDING)
        deviation = length - length[:, 1:].mean(axis=1, keepdims=True)
        # A few sentences say little about how lengths vary.
        spread = (
            np.sqrt(((deviation[:, 1:] ** 2).sum(axis=1, keepdims=True) + 1) / (side.size + 3)) * _T_SCALE
        )
        surprise = (
            np.log(spread) - _T_PEAK + (_FREEDOM + 1) / 2 * np.log1p((deviation / spread) ** 2 / _FREEDOM)
        )
        variance = 0.5 + 0.5 * np.exp(length[0, 1:].mean() - length)
        opens = side.opens[starts]
        return Runs(length, variance, surprise, opens, opened[ends] - opened[starts] - opens)


def _facts(side: Side, beads: Array, which: int) -> Array:
    """Rows of length, variance, opens, inner breaks, and the inner breaks that chance would give."""
    runs = Runs.of(side)
    at = SHAPES[beads["shape"], which] - 1, beads["end"][:, which]
    return np.array(
        [runs.length[at], runs.variance[at], runs.opens[at], runs.breaks[at], at[0] * side.opens.mean()]
    )


def score_beads(source: Side, target: Side, band: Band, habits: Habits, lexicon: Lexicon) -> Array:
    """At [cell, shape], the score of the bead that ends at the cell."""
    scores = np.zeros((band.starts[-1], len(SHAPES)), np.float32)
    support = np.zeros(len(lexicon.forward.unexplained))
    sums = np.zeros(max(source.size, target.size) + 1)
    _add_words(source, target, lexicon.forward, band, band, 0, scores, support, sums)
    _add_words(target, source, lexicon.backward, band.transposed(), band, 1, scores, support, sums)
    scores *= _WORD_WEIGHT
    scores += habits.shapes.astype(np.float32)
    _add_form(Runs.of(source), Runs.of(target), band, habits, scores)
    return scores


@hot
def _add_form(source: Runs, target: Runs, band: Band, habits: Habits, scores: Array) -> None:
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            cell = cell_at(band, i, j)
            for shape in range(PAIRED):
                s, t = (SHAPES[shape, 0] - 1, i), (SHAPES[shape, 1] - 1, j)
                variance = habits.spread * habits.spread * (source.variance[s] + target.variance[t]) / 2
                miss = target.length[t] - source.length[s] - habits.ratio
                tail = 1 + miss * miss / (variance * _FREEDOM)
                scores[cell, shape] += (
                    _T_PEAK
                    - math.log(variance * tail ** (_FREEDOM + 1)) / 2
                    + (source.surprise[s] + target.surprise[t]) / 2
                    + habits.breaks[source.opens[s], target.opens[t]]
                    + habits.inner_break * (source.breaks[s] + target.breaks[t])
                )


@hot
def _add_words(
    given: Side,
    other: Side,
    lexicon: Direction,
    rows: Band,
    band: Band,
    turned: int,
    scores: Array,
    support: Array,
    sums: Array,
) -> None:
    """Add how well `given` explains the words of `other`, in the manner of IBM Model 1.

    `rows` is the band with `given` down its side. If `turned` is 1, `given` is the target.
    """
    words, starts = given.words
    for end in range(1, len(rows.low)):
        longest = LONGEST if end > LONGEST else end
        first = rows.low[end] - LONGEST if rows.low[end] > LONGEST else 0
        for size in range(1, longest + 1):
            for at in range(starts[end - size], starts[end - size + 1]):
                for entry in range(lexicon.starts[words[at]], lexicon.starts[words[at] + 1]):
                    support[lexicon.words[entry]] += lexicon.shares[entry] * given.rarity[at]
            each = 1 / (starts[end] - starts[end - size] + 1e-9)

            sums[first] = 0.0
            for sentence in range(first, rows.high[end] - 1):
                total, product = sums[sentence], 1.0
                for at in range(other.words.starts[sentence], other.words.starts[sentence + 1]):
                    word = other.words.values[at]
                    product *= lexicon.unexplained[word] + each * support[word]
                    if not 1e-200 < product < 1e200:
                        total, product = total + math.log(product), 1.0
                sums[sentence + 1] = total + math.log(product)

            for shape in range(PAIRED):
                count = SHAPES[shape, 1 - turned]
                if SHAPES[shape, turned] == size:
                    for column in range(rows.low[end], rows.high[end]):
                        if column >= count:
                            cell = cell_at(band, column, end) if turned else cell_at(band, end, column)
                            scores[cell, shape] += sums[column] - sums[column - count]

        for at in range(starts[end - longest], starts[end]):
            for entry in range(lexicon.starts[words[at]], lexicon.starts[words[at] + 1]):
                support[lexicon.words[entry]] = 0.0
