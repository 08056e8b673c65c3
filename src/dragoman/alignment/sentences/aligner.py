"""Align by lengths and copied words, learn a lexicon from the surest pairs, and align again."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from dragoman.alignment.sentences.band import Band, matches
from dragoman.alignment.sentences.evidence import Habits, score_beads
from dragoman.alignment.sentences.lattice import PAIRED, SHAPES, posteriors
from dragoman.alignment.sentences.lexicon import Lexicon, first_guesses
from dragoman.alignment.sentences.sides import Paragraphs, Side, Vocabulary
from dragoman.kernels.ragged import Array, Ragged
from dragoman.progress import Progress, silent
from dragoman.text.languages import Language

BEAD = np.dtype([("end", np.int64, 2), ("shape", np.int64), ("chance", np.float64)])

_FEWEST_ROUNDS = 3
_MOST_ROUNDS = 10
_SETTLED = 0.005  # the last round changes the number of sure beads by less than this share
_POSSIBLE = 0.05
_WORTH_SHOWING = 0.15
_SURE = 0.9
_CAUTION = 0.7  # scales log odds. A model that learned from its own output is too sure of it.
_MOST_MEETINGS = 10_000_000  # of a source and a target word, in the pairs that teach the lexicon


class Bead(NamedTuple):
    """Sentences that translate each other, counted from the start of each document."""

    source: range
    target: range
    confidence: float  # the chance that exactly these sentences belong together


def align_sentences(
    documents: Sequence[tuple[Paragraphs, Paragraphs]],
    source: Language,
    target: Language,
    *,
    known: Sequence[tuple[str, str]] = (),
    progress: Progress = silent,
) -> list[list[Bead]]:
    """Each document pair's beads, in order. A sentence that is in none has no translation.

    All the documents teach one lexicon, and so do any `known` translations.
    """
    vocabulary = Vocabulary()
    sides = [(Side.of(s, source, vocabulary), Side.of(t, target, vocabulary)) for s, t in documents]
    taught = (
        vocabulary.encode((pair[0] for pair in known), source),
        vocabulary.encode((pair[1] for pair in known), target),
    )
    filled = [(s, t) for s, t in sides if s.size and t.size]
    found = iter(_bootstrap(filled, taught, vocabulary, progress) if filled else ())
    return [_choose(next(found)) if s.size and t.size else [] for s, t in sides]


def _bootstrap(
    documents: Sequence[tuple[Side, Side]],
    known: tuple[Ragged, Ragged],
    vocabulary: Vocabulary,
    progress: Progress,
) -> list[Array]:
    source_words, target_words = (np.concatenate([d[n].words.values for d in documents]) for n in (0, 1))
    guesses = first_guesses(source_words, target_words, vocabulary)
    habits = Habits.guess(documents)
    beads = [np.zeros(0, BEAD) for _ in documents]
    sure = 0
    for done in range(_MOST_ROUNDS):
        progress("Aligning", done, _MOST_ROUNDS)
        lexicon = Lexicon.learn(*_lessons(documents, beads, known), guesses)
        beads = [_search(*d, b, habits, lexicon) for d, b in zip(documents, beads, strict=True)]
        habits = habits.refitted(documents, beads)
        before, sure = sure, sum(len(_paired(found, _SURE)) for found in beads)
        if done + 1 >= _FEWEST_ROUNDS and abs(sure - before) <= _SETTLED * sure:
            break
    progress("Aligning", _MOST_ROUNDS, _MOST_ROUNDS)
    return beads


def _search(source: Side, target: Side, earlier: Array, habits: Habits, lexicon: Lexicon) -> Array:
    """Every possible bead, looking near the sure ones of the last round and near shared rare words."""
    anchors = np.vstack([_paired(earlier, _SURE)["end"] - 1, matches(source, target, lexicon)])
    band = Band.around(anchors, source.size, target.size)
    chances = posteriors(band, score_beads(source, target, band, habits, lexicon))
    cells, shapes = np.nonzero(chances > _POSSIBLE)
    rows = np.searchsorted(band.starts, cells, "right") - 1
    beads = np.empty(len(cells), BEAD)
    beads["end"] = np.column_stack([rows, band.low[rows] + cells - band.starts[rows]])
    beads["shape"], beads["chance"] = shapes, chances[cells, shapes]
    return beads


def _paired(beads: Array, chance: float) -> Array:
    return beads[(beads["shape"] < PAIRED) & (beads["chance"] > chance)]


def _lessons(
    documents: Sequence[tuple[Side, Side]], beads: Sequence[Array], known: tuple[Ragged, Ragged]
) -> tuple[Ragged, Ragged]:
    """The words of the known pairs and of the sure beads, thinned evenly if they are very many."""
    sure = [_paired(found, _SURE) for found in beads]
    source, target = (
        Ragged.joined([known[n], *(_words(d[n], b, n) for d, b in zip(documents, sure, strict=True))])
        for n in (0, 1)
    )
    meetings = source.lengths * target.lengths
    rows = np.flatnonzero(meetings < _MOST_MEETINGS // 100)
    rows = rows[:: meetings[rows].sum() // _MOST_MEETINGS + 1]
    return source.take(rows), target.take(rows)


def _words(side: Side, beads: Array, which: int) -> Ragged:
    ends = beads["end"][:, which]
    bounds = np.column_stack([ends - SHAPES[beads["shape"], which], ends]).ravel()
    # Rows alternate between a bead and the stretch up to the next one.
    stretches = Ragged(side.words.values, side.words.starts[bounds])
    return stretches.take(np.arange(0, len(bounds), 2))


def _choose(beads: Array) -> list[Bead]:
    """The likeliest beads that neither overlap nor cross."""
    beads = _paired(beads, _WORTH_SHOWING)
    # Two beads that are both likelier than not cannot conflict, and come in order.
    likely = beads["chance"] > 0.51
    chosen = _as_beads(beads[likely])
    for bead in sorted(_as_beads(beads[~likely]), key=lambda bead: -bead.confidence):
        at = bisect_left(chosen, bead.source.start, key=lambda other: other.source.start)
        if (at == 0 or _precedes(chosen[at - 1], bead)) and (
            at == len(chosen) or _precedes(bead, chosen[at])
        ):
            chosen.insert(at, bead)
    return chosen


def _as_beads(beads: Array) -> list[Bead]:
    rows = np.hstack([beads["end"], SHAPES[beads["shape"]]]).tolist()
    confidences = expit(_CAUTION * logit(np.minimum(beads["chance"], 1.0))).tolist()
    return [
        Bead(range(i - a, i), range(j - b, j), confidence)
        for (i, j, a, b), confidence in zip(rows, confidences, strict=True)
    ]


def _precedes(first: Bead, second: Bead) -> bool:
    return first.source.stop <= second.source.start and first.target.stop <= second.target.start
