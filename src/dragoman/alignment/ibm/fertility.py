"""Models 3 to 5, in which each e word chooses how many f words it gives, and then their places.

Their alignments cannot be summed exactly. Each sentence pair climbs to a local best by moving one
link or swapping two, and counts are collected from that alignment and its neighbours.
"""

import math
from typing import NamedTuple

import numpy as np

from dragoman.alignment.classes import cluster
from dragoman.alignment.cooccurrence import LONGEST, Bitext, shape
from dragoman.alignment.ibm.parameters import FERTILITIES, IMPOSSIBLE, Layout, Parameters
from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array

_CLASSES = 50
# A neighbour is not scored if its word translations alone make it this much less likely.
_CUTOFF = 1e-4
_NEGLIGIBLE = 1e-5  # a share of a sentence pair that is not worth counting
_BETTER = 1 + 1e-9

_NEIGHBOUR = np.dtype([("j", np.int32), ("i", np.int32), ("other", np.int32), ("weight", np.float64)])


class _Model(NamedTuple):
    number: int
    layout: Layout
    logs: Array
    counts: Array
    e_classes: Array
    f_classes: Array


class _Work(NamedTuple):
    events: Array  # indexes into the parameters
    fertility: Array  # [i]
    first: Array  # [i]: the first j that it gives
    following: Array  # [j]: the next j from the same i, or -1
    vacant: Array  # [j]
    neighbours: Array  # word j goes to i; if `other` is not -1, that word takes its place


class Fertilities:
    def __init__(self, text: Bitext, classes: int = _CLASSES) -> None:
        self._text = text
        words = [int(side.values.max(initial=0)) + 1 for side in (text.e, text.f)]
        self.e_classes, self.f_classes = (
            cluster(text.e, words[0], classes),
            cluster(text.f, words[1], classes),
        )
        longest = int(np.maximum(text.e.lengths, text.f.lengths).max(initial=1))
        # The last class stands for the start of the sentence.
        self.parameters = Parameters(words[0], longest, classes + 1)
        fertility, first, following, vacant = np.zeros((4, LONGEST + 1), np.int64)
        events, neighbours = np.zeros(4 * LONGEST + 1, np.int64), np.zeros(2 * LONGEST**2, _NEIGHBOUR)
        self._work = _Work(events, fertility, first, following, vacant, neighbours)

    def begin(self, number: int, t: Array, alignment: Array) -> None:
        """Estimate a model's tables from the alignment that the model before it found."""
        self.expect(number, t, np.zeros_like(t), alignment, cutoff=math.inf)
        self.parameters.maximise(number)

    def expect(
        self, number: int, t: Array, t_counts: Array, alignment: Array, cutoff: float = _CUTOFF
    ) -> None:
        """Improve the alignment in place, and collect counts around it."""
        _expect(self._text, self._model(number), t, t_counts, alignment, cutoff, self._work)

    def score(self, number: int, row: int, alignment: Array) -> float:
        """The log probability of one sentence pair's alignment, without its word translations."""
        e, f = self._text.e.row(row), self._text.f.row(row)
        return _score(self._model(number), e, f, alignment, 0.0, self._work)

    def _model(self, number: int) -> _Model:
        tables = self.parameters
        return _Model(number, tables.layout, tables.logs, tables.counts, self.e_classes, self.f_classes)


@hot
def _expect(
    text: Bitext, model: _Model, t: Array, t_counts: Array, alignment: Array, cutoff: float, work: _Work
) -> None:
    for row in range(len(text.e.starts) - 1):
        height, width, first = shape(text, row)
        if width == 0:
            continue
        e = text.e.values[text.e.starts[row] : text.e.starts[row + 1]]
        f = text.f.values[text.f.starts[row] : text.f.starts[row + 1]]
        links = alignment[text.f.starts[row] : text.f.starts[row + 1]]
        cells = text.cells.values[first:]
        while True:
            found = _list_neighbours(cells, height, t, links, cutoff, work.neighbours)
            best, total = _weigh(model, e, f, links, found, work)
            if best == 0:
                break
            _apply(work.neighbours, best, links)
        for n in range(found):
            share = work.neighbours[n]["weight"] / total
            if share > _NEGLIGIBLE:
                old = _apply(work.neighbours, n, links)
                _score(model, e, f, links, share, work)
                for j in range(width):
                    t_counts[cells[j * (height + 1) + links[j]]] += share
                _undo(work.neighbours, n, links, old)


@inline
def _list_neighbours(cells: Array, height: int, t: Array, links: Array, cutoff: float, out: Array) -> int:
    """List the alignment itself, then its moves and swaps, weighted by their word translations."""
    found = _note(out, 0, 0, links[0], -1, 1.0)
    for j in range(len(links)):
        at = j * (height + 1)
        scale = 1 / t[cells[at + links[j]]]
        for i in range(height + 1):
            ratio = t[cells[at + i]] * scale
            if i != links[j] and ratio > cutoff:
                found = _note(out, found, j, i, -1, ratio)
        for other in range(j):
            there = other * (height + 1)
            gained = t[cells[at + links[other]]] * scale * t[cells[there + links[j]]]
            lost = t[cells[there + links[other]]]
            if links[other] != links[j] and gained > cutoff * lost:
                found = _note(out, found, j, links[other], other, gained / lost)
    return found


@inline
def _note(neighbours: Array, n: int, j: int, i: int, other: int, weight: float) -> int:
    entry = neighbours[n]
    entry["j"], entry["i"], entry["other"], entry["weight"] = j, i, other, weight
    return n + 1


@inline
def _weigh(model: _Model, e: Array, f: Array, links: Array, found: int, work: _Work) -> tuple[int, float]:
    """Complete the neighbours' weights. Returns the best of them, and their sum."""
    here = _score(model, e, f, links, 0.0, work)
    best, top, total = 0, _BETTER, 1.0
    for n in range(1, found):
        old = _apply(work.neighbours, n, links)
        weight = work.neighbours[n]["weight"] * math.exp(_score(model, e, f, links, 0.0, work) - here)
        _undo(work.neighbours, n, links, old)
        work.neighbours[n]["weight"] = weight
        total += weight
        if weight > top:
            best, top = n, weight
    return best, total


@inline
def _apply(neighbours: Array, n: int, links: Array) -> int:
    j, other = neighbours[n]["j"], neighbours[n]["other"]
    old = links[j]
    links[j] = neighbours[n]["i"]
    if other >= 0:
        links[other] = old
    return old  # type: ignore[no-any-return]


@inline
def _undo(neighbours: Array, n: int, links: Array, old: int) -> None:
    links[neighbours[n]["j"]] = old
    if neighbours[n]["other"] >= 0:
        links[neighbours[n]["other"]] = neighbours[n]["i"]


@hot
def _score(model: _Model, e: Array, f: Array, links: Array, share: float, work: _Work) -> float:
    """The log probability of the fertilities and places, each of which is also counted `share` times."""
    layout, events = model.layout, work.events
    for i in range(len(e) + 1):
        work.fertility[i], work.first[i] = 0, -1
    for j in range(len(f) - 1, -1, -1):
        work.fertility[links[j]] += 1
        work.following[j], work.first[links[j]] = work.first[links[j]], j

    score = 0.0
    events[0] = layout.spurious + len(f) * layout.size + work.fertility[0]
    for i in range(1, len(e) + 1):
        fertility = min(work.fertility[i], FERTILITIES - 1)
        events[i] = layout.fertility + e[i - 1] * FERTILITIES + fertility
        score += IMPOSSIBLE * (work.fertility[i] - fertility)
        if model.number == 3:
            score += model.logs[layout.orders + fertility]
    if model.number == 3:
        listed = _place_absolutely(layout, links, events, len(e) + 1)
    elif model.number == 4:
        listed = _place_relatively(model, e, f, work, len(e) + 1)
    else:
        listed = _place_in_vacancies(model, e, f, work, len(e) + 1)

    for n in range(listed):
        score += model.logs[events[n]]
    if share:
        for n in range(listed):
            model.counts[events[n]] += share
    return score


@inline
def _place_absolutely(layout: Layout, links: Array, events: Array, n: int) -> int:
    """Model 3: d(j | i, J)."""
    for j in range(len(links)):
        if links[j]:
            events[n] = layout.absolute + (len(links) * layout.size + links[j]) * layout.size + j
            n += 1
    return n


@inline
def _place_relatively(model: _Model, e: Array, f: Array, work: _Work, n: int) -> int:
    """Model 4: a word's first translation is placed from the centre of the previous word's."""
    layout = model.layout
    centre, previous_class = -1, layout.classes - 1
    for i in range(1, len(e) + 1):
        j = total = work.first[i]
        if j < 0:
            continue
        row = previous_class * layout.classes + model.f_classes[f[j]]
        work.events[n] = layout.head + (2 * row + 1) * layout.size + j - centre
        n += 1
        while work.following[j] >= 0:
            before, j = j, work.following[j]
            work.events[n] = layout.tail + model.f_classes[f[j]] * layout.size + j - before
            n += 1
            total += j
        centre, previous_class = _centre(total, work.fertility[i]), model.e_classes[e[i - 1]]
    return n


@inline
def _place_in_vacancies(model: _Model, e: Array, f: Array, work: _Work, n: int) -> int:
    """Model 5: as Model 4, but counting only the places still vacant, and leaving room for the rest."""
    layout, size = model.layout, model.layout.size
    for j in range(len(f)):
        work.vacant[j] = 1
    centre, vacancies = -1, len(f)
    for i in range(1, len(e) + 1):
        j, total = work.first[i], 0
        if j < 0:
            continue
        origin = _vacancies_to(work.vacant, centre)
        for to_come in range(work.fertility[i] - 1, -1, -1):
            kind, vacancy = model.f_classes[f[j]], _vacancies_to(work.vacant, j)
            if j == work.first[i]:
                work.events[n] = layout.head_vacancy + (2 * kind + 1) * size + vacancy - origin
                work.events[n + 1] = layout.head_room + (kind * size + origin) * size + vacancies - to_come
            else:
                work.events[n] = layout.tail_vacancy + kind * size + vacancy - origin
                work.events[n + 1] = layout.tail_room + kind * size + vacancies - origin - to_come
            n += 2
            work.vacant[j] = 0
            origin, vacancies, total = vacancy - 1, vacancies - 1, total + j
            j = work.following[j]
        centre = _centre(total, work.fertility[i])
    return n


@inline
def _centre(total: int, fertility: int) -> int:
    """The mean position, rounded up."""
    return total if fertility == 1 else (total + fertility - 1) // fertility


@inline
def _vacancies_to(vacant: Array, last: int) -> int:
    count = 0
    for j in range(last + 1):
        count += vacant[j]
    return count
