"""Spelling a name or term in another script, learned from the words that the corpus aligns.

EM tells the transliterations among those pairs from the translations (Sajjad et al. 2012), and cuts
each into *units*: a source letter with up to two target letters. An n-gram model of units spells new words.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import hot, inline, kernel
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.counts import END
from dragoman.lm.kneser_ney import START_STATE, LanguageModel, log_probability

LONGEST_WORD = 24
_LETTERS = 63  # the most frequent of each script; letter 0 is "none"
_FIRST_UNIT = END + 1
_FEWEST_EXAMPLES = 200
_MOST_PAIRS = 40_000
_ROUNDS = 8
_ORDER = 5
_BEAM = 24


class Transliterator(NamedTuple):
    source_letters: str
    target_letters: str
    units: Array  # [unit]: source letter, first and second target letter. Sorted.
    model: LanguageModel

    @staticmethod
    def train(pairs: Sequence[tuple[str, str]]) -> "Transliterator":
        """From distinct pairs of aligned words. If few are transliterations, it spells nothing."""
        pairs = [
            pair for pair in pairs if 3 <= len(pair[0]) <= LONGEST_WORD and 2 <= len(pair[1]) <= LONGEST_WORD
        ]
        pairs = pairs[:: 1 + len(pairs) // _MOST_PAIRS]
        alphabets = [
            "".join(
                letter for letter, _ in Counter("".join(pair[side] for pair in pairs)).most_common(_LETTERS)
            )
            for side in (0, 1)
        ]
        encoded = [(_encode(source, alphabets[0]), _encode(target, alphabets[1])) for source, target in pairs]
        source, target = (
            Ragged.of([pair[side] for pair in encoded if min(pair[0]) and min(pair[1])]) for side in (0, 1)
        )
        examples = _mine(source, target) if source.rows >= _FEWEST_EXAMPLES else Ragged.of([])
        if examples.rows < _FEWEST_EXAMPLES:
            examples = Ragged.of([])
        codes, ids = np.unique(examples.values, return_inverse=True)
        units = np.stack(np.unravel_index(codes, (_LETTERS + 1,) * 3), axis=1).astype(np.int32)
        model = LanguageModel.train(
            Ragged((ids + _FIRST_UNIT).astype(np.int32), examples.starts), _ORDER, len(units) + _FIRST_UNIT
        )
        return Transliterator(alphabets[0], alphabets[1], units, model)

    def spell(self, word: str) -> list[tuple[str, float]]:
        """Spellings of a lower-case word, best first, with the log of each one's probability."""
        letters = np.array(_encode(word, self.source_letters), np.int32)
        if not len(self.units) or not 3 <= len(word) <= LONGEST_WORD or not letters.all():
            return []
        paths, scores = np.zeros((_BEAM, len(word)), np.int32), np.zeros(_BEAM)
        found = _search(self.model, self.units, letters, paths, scores)
        odds = np.exp(scores[:found] - scores[0])
        written = np.array(["", *self.target_letters])[self.units[paths[:found].ravel(), 1:].ravel()]
        shares: dict[str, float] = {}
        for path, share in zip(
            written.view(f"U{2 * len(word)}").tolist(), (odds / odds.sum()).tolist(), strict=True
        ):
            spelling = path.replace("\0", "")
            shares[spelling] = shares.get(spelling, 0.0) + share
        ranked = sorted(shares, key=shares.__getitem__, reverse=True)
        return [(spelling, math.log(shares[spelling] + 1e-9)) for spelling in ranked if len(spelling) > 1]


def _encode(word: str, alphabet: str) -> list[int]:
    return [alphabet.find(letter) + 1 for letter in word]


def _mine(source: Ragged, target: Ragged) -> Ragged:
    """The pairs that are surely transliterations, as rows of flat unit codes."""
    usual = np.bincount(target.values, minlength=_LETTERS + 1) / len(target.values)
    # Under the rival story the target is unrelated: any length, and letters at their usual rates.
    unrelated = np.exp(np.add.reduceat(np.log(usual[target.values]), target.starts[:-1])) / 5
    chances = np.zeros((_LETTERS + 1,) * 3)
    chances[:, 0, 0], chances[:, 1:, 0], chances[:, 1:, 1:] = (
        0.25,
        0.7 * usual[1:],
        0.05 * np.outer(usual[1:], usual[1:]),
    )
    start, share = chances.copy(), 0.2
    beliefs, codes = np.zeros(source.rows), np.zeros_like(source.values)
    lattice = np.zeros((2, LONGEST_WORD + 1, LONGEST_WORD + 1))
    for _ in range(_ROUNDS):
        counts = 2 * start
        _expect(source, target, chances, unrelated * (1 - share) / share, lattice, counts, beliefs, codes)
        chances = counts / counts.sum(axis=(1, 2), keepdims=True)
        share = min(max(beliefs.mean(), 0.01), 0.5)
    return Ragged(codes, source.starts).take(np.flatnonzero(beliefs > 0.99))


@inline
def _unit(target: Array, end: int, size: int) -> tuple[int, int]:
    """The `size` target letters before `end`."""
    return target[end - size] if size > 0 else 0, target[end - 1] if size > 1 else 0


@hot
def _expect(
    sources: Ragged,
    targets: Ragged,
    chances: Array,
    rival: Array,
    lattice: Array,
    counts: Array,
    beliefs: Array,
    codes: Array,
) -> None:
    forward, backward = lattice[0], lattice[1]
    for n in range(len(beliefs)):
        source = sources.values[sources.starts[n] : sources.starts[n + 1]]
        target = targets.values[targets.starts[n] : targets.starts[n + 1]]
        for i in range(len(source) + 1):
            for j in range(len(target) + 1):
                forward[i, j], backward[i, j] = i == j == 0, i == len(source) and j == len(target)
                for size in range(min(j, 2) + 1 if i else 0):
                    first, second = _unit(target, j, size)
                    forward[i, j] += forward[i - 1, j - size] * chances[source[i - 1], first, second]
        whole = forward[len(source), len(target)] + rival[n]
        beliefs[n] = forward[len(source), len(target)] / whole
        end = len(target)  # of the likeliest cut
        for i in range(len(source), 0, -1):
            best, best_size = -1.0, 0
            for j in range(len(target) + 1):
                for size in range(min(j, 2) + 1):
                    first, second = _unit(target, j, size)
                    onward = chances[source[i - 1], first, second] * backward[i, j]
                    backward[i - 1, j - size] += onward
                    mass = forward[i - 1, j - size] * onward / whole
                    counts[source[i - 1], first, second] += mass
                    if j == end and mass > best:
                        best, best_size = mass, size
                        codes[sources.starts[n] + i - 1] = (source[i - 1] * (_LETTERS + 1) + first) * (
                            _LETTERS + 1
                        ) + second
            end -= best_size


@kernel
def _search(model: LanguageModel, units: Array, letters: Array, paths: Array, scores: Array) -> int:
    """Beam search, a letter at a time. Returns the number of paths, which are best first."""
    steps = len(letters) + 1
    totals, states = np.zeros((steps + 1, _BEAM + 1)), np.full((steps + 1, _BEAM + 1), START_STATE)
    taken, before = np.zeros((steps + 1, _BEAM + 1), np.int64), np.zeros((steps + 1, _BEAM + 1), np.int64)
    found = 1
    for step in range(1, steps + 1):
        kept = 0
        for unit in range(len(units) if step < steps else 1):
            if step < steps and units[unit, 0] != letters[step - 1]:
                continue
            for path in range(found):
                if kept == _BEAM and totals[step - 1, path] < totals[step, _BEAM - 1]:
                    break
                score, state = log_probability(
                    model, states[step - 1, path], unit + _FIRST_UNIT if step < steps else END
                )
                total, place = totals[step - 1, path] + score, kept
                while place > 0 and totals[step, place - 1] < total:
                    totals[step, place], states[step, place] = (
                        totals[step, place - 1],
                        states[step, place - 1],
                    )
                    taken[step, place], before[step, place] = taken[step, place - 1], before[step, place - 1]
                    place -= 1
                totals[step, place], states[step, place], taken[step, place], before[step, place] = (
                    total,
                    state,
                    unit,
                    path,
                )
                kept = min(kept + 1, _BEAM)
        found = kept
    for n in range(found):
        scores[n], path = totals[steps, n], before[steps, n]
        for step in range(steps - 1, 0, -1):
            paths[n, step - 1], path = taken[step, path], before[step, path]
    return found
