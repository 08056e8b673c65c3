"""Link posteriors of one sentence pair under two HMMs, one for each direction.

A word's translation probability backs off to its stem's, and that to plain frequency. All are
held as ratios to the frequency. A pair's own earlier links are left out of the counts that judge
it (Wang et al. 2015), so a rare word cannot collect its neighbours, and a training pair is
aligned just as a new one is.
"""

from typing import NamedTuple

import numpy as np

from dragoman.alignment.lexicon import (
    EVERY_WORD,
    LINKED,
    LITERAL,
    LITTLE,
    NUMBER_SIGN,
    SEEN,
    SOURCE,
    STEM,
    TARGET,
    WORD,
    Lexicon,
    correlation,
    count,
    single,
)
from dragoman.kernels.jit import f32, hot, inline
from dragoman.kernels.ragged import Array
from dragoman.kernels.tables import pair

FARTHEST = 24  # longer jumps share the outermost weight
_STRENGTHS = (12.0, 7.0)  # how many links the backoff of a word, and of a stem, is worth
_UNLINKED, _LITTLE_NULL, NULL_SCALE = 0.2, 1.5, 0.3
_SAME_SPELLING = _CORRELATED = 0.3  # the translation probability that each adds, at most

# Rows of `Scratch.words`; a level (WORD, STEM) is added to the first three.
_RARITY, _SHARE, _PRIOR, NULL = 0, 2, 4, 6


class Scratch(NamedTuple):
    """Room for one pair. Index 0 holds what concerns the source's words, and 1 the target's."""

    links: Array  # [side, word, word of the other side]: emission ratios, then posteriors
    own: Array  # [source, target]: what this pair has already added to the counts
    words: Array  # [side, quantity, word]
    forward: Array  # [word, position]
    reached: Array  # [word, position]
    lines: Array  # [6, 2 × positions]

    @staticmethod
    def for_length(longest: int) -> "Scratch":
        size = longest + 2
        shapes = (2, size, size), (size, size), (2, 7, size), (size, size), (size, size), (6, 2 * size)
        return Scratch(*(np.zeros(shape, np.float32) for shape in shapes))


@inline
def _describe(lexicon: Lexicon, side: int, signs: Array, others: int, counted: float, room: Scratch) -> None:
    """Work out what depends on single words. `counted` is 1 if this pair is in the counts."""
    words = room.words[side]
    tokens = count(lexicon, single(side, SEEN, EVERY_WORD)) + 100.0
    for n in range(len(signs)):
        own = 0.0
        for other in range(others):
            own += room.own[n, other] if side == SOURCE else room.own[other, n]
        unlinked = _UNLINKED
        for level in (STEM, WORD):
            seen = max(count(lexicon, single(side, SEEN, signs[n, level])) - counted, 0.0)
            linked = max(count(lexicon, single(side, LINKED, signs[n, level])) - own, 0.0)
            words[_RARITY + level, n] = tokens / (seen + 1)
            words[_SHARE + level, n] = 1 / (linked + _STRENGTHS[level])
            words[_PRIOR + level, n] = _STRENGTHS[level] / (linked + _STRENGTHS[level])
            unlinked = (max(seen - linked, 0.0) + 2 * unlinked) / (seen + 2)
        if signs[n, LITERAL] & LITTLE:
            # All that a project without a baseline can know: little words are grammar, and often unlinked.
            words[_PRIOR + STEM, n] *= (seen + 0.2) / (seen + 1)
            unlinked += _LITTLE_NULL / (seen + 1)
        words[NULL, n] = NULL_SCALE * unlinked + 0.01


@hot
def emissions(
    lexicon: Lexicon, source: Array, target: Array, counted: float, stems_only: bool, room: Scratch
) -> None:
    _describe(lexicon, SOURCE, source, len(target), counted, room)
    _describe(lexicon, TARGET, target, len(source), counted, room)
    f, e = room.words[SOURCE], room.words[TARGET]
    for i in range(len(source)):
        for j in range(len(target)):
            to_source = to_target = f32(1.0)
            together = f32(1.0)
            for level in (STEM, WORD):
                if together > 0:  # words cannot have met unless their stems have
                    together = count(lexicon, pair(source[i, level], target[j, level])) - room.own[i, j]
                    together = max(together, f32(0.0))
                to_source = (
                    together * f[_RARITY + level, i] * e[_SHARE + level, j] + e[_PRIOR + level, j] * to_source
                )
                to_target = (
                    together * e[_RARITY + level, j] * f[_SHARE + level, i] + f[_PRIOR + level, i] * to_target
                )
                if stems_only:
                    break
            if len(lexicon.live) > 8:
                together = _CORRELATED * correlation(lexicon.live, source[i, WORD], target[j, WORD])
                to_source += together * f[_RARITY + WORD, i]
                to_target += together * e[_RARITY + WORD, j]
            if source[i, LITERAL] == target[j, LITERAL]:
                to_source += _SAME_SPELLING * f[_RARITY + WORD, i]
                to_target += _SAME_SPELLING * e[_RARITY + WORD, j]
            elif source[i, WORD] == NUMBER_SIGN and target[j, WORD] == NUMBER_SIGN:
                to_source = to_target = f32(0.01)
            room.links[SOURCE, i, j] = to_source
            room.links[TARGET, j, i] = to_target


@hot
def posteriors(jumps: Array, side: int, words: int, positions: int, is_whole: bool, room: Scratch) -> None:
    """Forward-backward for one side's words, each from a position of the other side or from none.

    Position 0 is before the sentence. A word from none leaves the position as it was.
    """
    links, null = room.links[side], room.words[side, NULL]
    size = positions + 1
    weight, norm, spread, scale = room.lines[0], room.lines[1], room.lines[2], room.lines[3]
    after, backward = room.lines[4], room.lines[5]
    for step in range(-size, size + 1):
        weight[size + step] = jumps[side, FARTHEST + min(max(step, -FARTHEST), FARTHEST)]
    for k in range(size):
        row = weight[size - k + 1 :]
        total = f32(0.0)
        for i in range(positions):
            total += row[i]
        norm[k] = 1 / total
        room.forward[0, k] = 1.0 if k == 0 else 0.0

    for j in range(words):
        before, now, reached = room.forward[j], room.forward[j + 1], room.reached[j]
        reached[:positions] = 0.0
        for k in range(size):
            mass = before[k] * norm[k]
            if mass > 1e-7:
                row = weight[size - k + 1 :]
                for i in range(positions):
                    reached[i] += mass * row[i]
        total = null[j]
        for i in range(positions):
            total += reached[i] * links[j, i]
        scale[j] = 1 / total
        now[0] = before[0] * null[j] * scale[j]
        for i in range(positions):
            now[i + 1] = (reached[i] * links[j, i] + before[i + 1] * null[j]) * scale[j] + f32(1e-20)

    total = f32(0.0)
    for k in range(size):
        after[k] = weight[2 * size - k] if is_whole else 1.0  # the jump to the end of the sentence
        total += after[k] * room.forward[words, k]
    for k in range(size):
        after[k] /= total
    for j in range(words - 1, -1, -1):
        total = f32(0.0)
        for i in range(positions):
            spread[i] = links[j, i] * after[i + 1] * scale[j]
            links[j, i] = room.reached[j, i] * spread[i]
        for k in range(size):
            row = weight[size - k + 1 :]
            total = f32(0.0)
            for i in range(positions):
                total += row[i] * spread[i]
            backward[k] = min(total * norm[k] + after[k] * null[j] * scale[j], f32(1e20))
        after, backward = backward, after
