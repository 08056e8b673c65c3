"""The default word aligner: two HMMs trained to agree (Liang et al. 2006).

Links are `source index << 16 | target index`, sorted, one row a sentence pair.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.alignment.growing import GENEROUS, MOST_LINKS, Thresholds, choose_links
from dragoman.alignment.hmm import FARTHEST, NULL, NULL_SCALE, Scratch, emissions, posteriors
from dragoman.alignment.lexicon import LINKED, SOURCE, STEM, TARGET, Lexicon, count_link, count_tokens, single
from dragoman.kernels.jit import f32, hot, inline
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.tables import COUNT, add, new_table, pair, table_with_room
from dragoman.kernels.threads import ALONE, Crew
from dragoman.progress import Progress, silent

_ROUNDS = 5  # the first compares only stems, and the first two barely heed word order
_FAINTEST = 0.02  # fainter links are not counted, which keeps the tables small
_BLOCK_CELLS = 200_000


class Side(NamedTuple):
    """One language's half of a corpus."""

    tokens: Ragged
    signs: Array  # [token, column]


class Aligner(NamedTuple):
    lexicon: Lexicon
    jumps: Array  # [side, FARTHEST + jump]


class Beliefs(NamedTuple):
    """The likelier links of some pairs, with their probabilities."""

    links: Array
    starts: Array
    mass: Array


def _gentle_jumps(decay: float) -> Array:
    return np.tile(decay ** np.abs(np.arange(-FARTHEST, FARTHEST + 1) - 1), (2, 1)).astype(np.float32)


def train_aligner(
    source: Side, target: Side, cuts: Sequence[Thresholds], crew: Crew = ALONE, progress: Progress = silent
) -> tuple[Array, list[Ragged]]:
    """Train on pairs with no empty side. Returns the jump weights, and the pairs' links at each cut."""
    cells = np.cumsum(source.tokens.lengths * target.tokens.lengths)
    firsts = np.flatnonzero(np.diff(cells // _BLOCK_CELLS, prepend=-1))
    blocks = [
        tuple(side.tokens.starts[first : last + 1] for side in (source, target))
        for first, last in zip(firsts, [*firsts[1:], len(cells)], strict=False)
    ]

    def signs(number: int) -> tuple[Array, Array, Array, Array]:
        f, e = blocks[number]
        return (
            source.signs[source.tokens.values[f[0] : f[-1]]],
            f - f[0],
            target.signs[target.tokens.values[e[0] : e[-1]]],
            e - e[0],
        )

    seen = new_table(2 * (len(source.signs) + len(target.signs)) + 2, COUNT)
    seen_keys = 0
    for number, side in enumerate((source, target)):
        amounts = np.bincount(side.tokens.values, minlength=len(side.signs)).astype(np.float32)
        seen_keys += count_tokens(seen, number, side.signs[amounts > 0], amounts[amounts > 0])

    table, keys = seen.copy(), seen_keys
    for number in range(len(blocks)):
        f, e = blocks[number]
        table = table_with_room(table, keys + int((np.diff(f) + 1) @ (np.diff(e) + 1)))
        keys += _count_meetings(table, *signs(number))

    aligner = Aligner(Lexicon.of(table), _gentle_jumps(0.97))
    beliefs = [Beliefs(*Ragged.of([]), np.zeros(0, np.float32))] * len(blocks)
    links: list[Ragged] = []

    def expect(number: int) -> tuple[Beliefs, Ragged, Array]:
        block = signs(number)
        pairs, room = len(block[1]) - 1, MOST_LINKS * (len(block[0]) + len(block[2]))
        fresh = Beliefs(np.empty(room, np.int32), np.zeros(pairs + 1, np.int64), np.empty(room, np.float32))
        least = np.array(cuts if turn == _ROUNDS - 1 else [], float).reshape(-1, 3)
        chosen = Ragged(np.empty(room * len(least), np.int32), np.zeros(pairs * len(least) + 1, np.int64))
        jumps = np.zeros_like(aligner.jumps)
        scratch = Scratch.for_length(int(max(np.diff(block[1]).max(), np.diff(block[3]).max())))
        _expect(aligner, *block, beliefs[number], fresh, chosen, least, jumps, scratch)
        used = fresh.starts[-1]
        fresh = Beliefs(fresh.links[:used].copy(), fresh.starts, fresh.mass[:used].copy())
        return fresh, Ragged(chosen.values[: chosen.starts[-1]].copy(), chosen.starts), jumps

    for turn in range(_ROUNDS if blocks else 0):
        table, keys, links = seen.copy(), seen_keys, []
        jumps = _gentle_jumps(0.7) * 5 + 0.05
        for number, (fresh, chosen, block_jumps) in enumerate(crew.map(expect, range(len(blocks)))):
            progress("Aligning words", turn * len(blocks) + number + 1, _ROUNDS * len(blocks))
            beliefs[number] = fresh
            links.append(chosen)
            jumps += block_jumps
            if turn < _ROUNDS - 1:
                table = table_with_room(table, keys + 6 * len(fresh.links))
                keys += _count_beliefs(table, *signs(number), fresh)
        jumps[:, [0, -1]] = jumps[:, [1, -2]]
        jumps = jumps / jumps.sum(axis=1, keepdims=True)
        jumps = 0.95 * jumps + 0.0025
        aligner = Aligner(Lexicon.of(table), jumps.astype(np.float32) if turn > 0 else aligner.jumps)
    found = Ragged.joined(links)
    by_cut = [found.take(np.arange(cut, found.rows, len(cuts))) for cut in range(len(cuts))]
    return aligner.jumps if blocks else _gentle_jumps(0.6) + f32(0.02), by_cut


def align_pair(aligner: Aligner, source: Array, target: Array) -> tuple[Array, Array]:
    """The links of a new pair, given its signs, and the probability of every link."""
    scratch = Scratch.for_length(max(len(source), len(target)))
    links = np.empty(MOST_LINKS * (len(source) + len(target)), np.int32)
    links = links[: _align_new(aligner, source, target, GENEROUS, links, scratch)]
    sources, targets = slice(len(source)), slice(len(target))
    return links, (scratch.links[SOURCE, sources, targets] + scratch.links[TARGET, targets, sources].T) / 2


def align_prefix(aligner: Aligner, source: Array, typed: Array) -> tuple[Array, Array]:
    """For the beginning of a translation: the probability that each of its words translates each source
    word, and that of each number of source words lying before the place that it has reached."""
    scratch = Scratch.for_length(max(len(source), len(typed)))
    emissions(aligner.lexicon, source, typed, 0.0, False, scratch)
    # With no second direction to ask, let any two words that usually have links be linked.
    f, e = (
        1 - scratch.words[side, NULL, : len(words)] / NULL_SCALE for side, words in enumerate((source, typed))
    )
    ratios = scratch.links[TARGET, : len(typed), : len(source)]
    np.maximum(ratios, 0.6 * np.outer(e, f).clip(0) ** 4, out=ratios)
    posteriors(aligner.jumps, TARGET, len(typed), len(source), False, scratch)
    return scratch.links[TARGET, : len(typed), : len(source)], scratch.forward[len(typed), : len(source) + 1]


@hot
def _align_new(
    aligner: Aligner, source: Array, target: Array, least: Thresholds, links: Array, room: Scratch
) -> int:
    _infer(aligner, source, target, 0.0, False, room)
    return choose_links(len(source), len(target), least, links, room)


@inline
def _infer(
    aligner: Aligner, source: Array, target: Array, counted: float, stems_only: bool, room: Scratch
) -> None:
    emissions(aligner.lexicon, source, target, counted, stems_only, room)
    posteriors(aligner.jumps, SOURCE, len(source), len(target), True, room)
    posteriors(aligner.jumps, TARGET, len(target), len(source), True, room)


@hot
def _count_meetings(
    table: Array, source: Array, source_starts: Array, target: Array, target_starts: Array
) -> int:
    """The first guess: every stem of a pair is equally linked to every stem of its other side."""
    fresh = 0
    for n in range(len(source_starts) - 1):
        f = source[source_starts[n] : source_starts[n + 1]]
        e = target[target_starts[n] : target_starts[n + 1]]
        mass = f32(1 / max(len(f), len(e)))
        for j in range(len(e)):
            fresh += add(table, single(TARGET, LINKED, e[j, STEM]), mass * len(f))
        for i in range(len(f)):
            fresh += add(table, single(SOURCE, LINKED, f[i, STEM]), mass * len(e))
            for j in range(len(e)):
                fresh += add(table, pair(f[i, STEM], e[j, STEM]), mass)
    return fresh


@hot
def _count_beliefs(
    table: Array, source: Array, source_starts: Array, target: Array, target_starts: Array, beliefs: Beliefs
) -> int:
    fresh = 0
    for n in range(len(source_starts) - 1):
        for at in range(beliefs.starts[n], beliefs.starts[n + 1]):
            i, j = beliefs.links[at] >> 16, beliefs.links[at] & 0xFFFF
            fresh += count_link(
                table, source[source_starts[n] + i], target[target_starts[n] + j], beliefs.mass[at]
            )
    return fresh


@hot
def _expect(
    aligner: Aligner,
    source: Array,
    source_starts: Array,
    target: Array,
    target_starts: Array,
    old: Beliefs,
    new: Beliefs,
    chosen: Ragged,
    cuts: Array,
    jumps: Array,
    room: Scratch,
) -> None:
    first_round = len(old.starts) == 1
    used = 0
    for n in range(len(source_starts) - 1):
        f = source[source_starts[n] : source_starts[n + 1]]
        e = target[target_starts[n] : target_starts[n + 1]]
        for i in range(len(f)):
            room.own[i, : len(e)] = 1 / max(len(f), len(e)) if first_round else 0.0
        if not first_round:
            for at in range(old.starts[n], old.starts[n + 1]):
                room.own[old.links[at] >> 16, old.links[at] & 0xFFFF] = old.mass[at]
        _infer(aligner, f, e, 1.0, first_round, room)

        limit = used + MOST_LINKS * (len(f) + len(e))
        for i in range(len(f)):
            for j in range(len(e)):
                a, b = room.links[SOURCE, i, j], room.links[TARGET, j, i]
                mass = (a * b + np.sqrt(a * b)) / 2  # the product alone would starve rare words
                if mass > _FAINTEST and used < limit:
                    new.links[used], new.mass[used] = i << 16 | j, mass
                    used += 1
        new.starts[n + 1] = used
        _count_jumps(SOURCE, len(f), len(e), jumps, room)
        _count_jumps(TARGET, len(e), len(f), jumps, room)
        for cut in range(len(cuts)):
            least, row = Thresholds(cuts[cut, 0], cuts[cut, 1], cuts[cut, 2]), n * len(cuts) + cut
            start = chosen.starts[row]
            chosen.starts[row + 1] = start + choose_links(len(f), len(e), least, chosen.values[start:], room)


@inline
def _count_jumps(side: int, words: int, positions: int, jumps: Array, room: Scratch) -> None:
    """Count the jumps between each word's likeliest position, which costs far less than their expectation."""
    last, last_mass = -1, 1.0
    for j in range(words):
        best, total = 0, 0.0
        for i in range(positions):
            total += room.links[side, j, i]
            if room.links[side, j, i] > room.links[side, j, best]:
                best = i
        if total > 0.5:
            mass = room.links[side, j, best]
            jumps[side, FARTHEST + min(max(best - last, -FARTHEST), FARTHEST)] += mass * last_mass
            last, last_mass = best, mass
