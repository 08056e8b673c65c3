"""The fertility, distortion and vacancy tables of Models 3 to 5, and their re-estimation.

All of them are views of one array of log probabilities. An alignment is then a list of indexes
into it: their entries sum to its score, and its weight is added to the same entries of the counts.
"""

from math import prod
from typing import NamedTuple

import numpy as np

from dragoman.kernels.ragged import Array

FERTILITIES = 10
# The chance that a word brings a spurious one with it. Learning it would let the empty word take
# over, since in Models 3 and 4 only its words waste no probability on impossible places.
SPURIOUS = 0.02
IMPOSSIBLE = -30.0  # Finite, so that a climb can start from an alignment that the model rules out.
_PRIOR = 20.0  # the weight, in events, of the pooled distribution in each row of a table
_SCALING_STEPS = 5


class Layout(NamedTuple):
    """Where each table starts. Positions and distances are below `size`."""

    size: int
    classes: int
    spurious: int  # [J, φ₀]
    fertility: int  # [e, φ]
    orders: int  # [φ]: log φ!, the ways in which Model 3 can produce a word's translations
    absolute: int  # Model 3: [J, i, j]
    head: int  # Model 4: [class of the previous e, class of f, j − its centre + size]
    tail: int  # Model 4: [class of f, j − the previous j]
    head_vacancy: int  # Model 5: [class of f, vacancy − the centre's + size]
    head_room: int  # Model 5, what makes those sum to one: [class of f, the centre's vacancy, choices]
    tail_vacancy: int  # Model 5: [class of f, vacancy − the previous word's]
    tail_room: int  # Model 5: [class of f, choices]


class Parameters:
    def __init__(self, words: int, longest: int, classes: int) -> None:
        size = longest + 1
        self._shapes = {
            "spurious": (size, size),
            "fertility": (words, FERTILITIES),
            "orders": (FERTILITIES,),
            "absolute": (size, size, size),
            "head": (classes, classes, 2 * size),
            "tail": (classes, size),
            "head_vacancy": (classes, 2 * size),
            "head_room": (classes, size, size),
            "tail_vacancy": (classes, size),
            "tail_room": (classes, size),
        }
        *starts, end = np.cumsum([0, *map(prod, self._shapes.values())]).tolist()
        self.layout = Layout(size, classes, *starts)
        self.logs, self.counts = np.zeros(end), np.zeros(end)
        factorials = np.log(np.arange(size + FERTILITIES).clip(1)).cumsum()  # as logs
        self.table("orders")[:] = factorials[:FERTILITIES]
        length, spurious = np.ogrid[:size, :size]
        plain = np.maximum(length - 2 * spurious, 0)
        ways = factorials[plain + spurious] - factorials[plain] - factorials[spurious]
        binomial = ways + spurious * np.log(SPURIOUS) + plain * np.log1p(-SPURIOUS)
        self.table("spurious")[:] = binomial + IMPOSSIBLE * np.maximum(2 * spurious - length, 0)

    def table(self, name: str, *, counts: bool = False) -> Array:
        start, shape = getattr(self.layout, name), self._shapes[name]
        return (self.counts if counts else self.logs)[start : start + prod(shape)].reshape(shape)

    def maximise(self, model: int) -> None:
        """Re-estimate a model's tables from the counts, and clear those."""
        size = self.layout.size
        self._normalise("fertility")
        if model == 3:
            within = np.tri(size, k=-1)[:, None, :] + 1e-12
            self._normalise("absolute", within / within.sum(axis=2, keepdims=True))
        elif model == 4:
            self._normalise("head")
            self._normalise("tail")
        else:
            self._scale("head", size - np.arange(size))
            self._scale("tail", np.zeros(1, np.int64))
        self.counts.fill(0)

    def _normalise(self, name: str, prior: Array | None = None) -> None:
        counts = self.table(name, counts=True)
        smoothed = counts + _PRIOR * (_pooled(counts) if prior is None else prior)
        self.table(name)[:] = np.log(smoothed / smoothed.sum(axis=-1, keepdims=True))

    def _scale(self, kind: str, origins: Array) -> None:
        """Fit a weight to each distance, given that a word could only choose among the vacancies.

        With `choices` of them, those are the distances from `origin` + 1 to `origin` + `choices`.
        Iterative scaling divides each distance's count by how much of a chance it had.
        """
        chosen = self.table(f"{kind}_vacancy", counts=True)
        classes, size = self.layout.classes, self.layout.size
        offered = self.table(f"{kind}_room", counts=True).reshape(classes, len(origins), size)
        reached = origins[:, None] + np.arange(1, size)  # [origin, choices − 1]
        prior = _pooled(chosen)
        weights = np.tile(prior, (classes, 1))
        for _ in range(_SCALING_STEPS):
            shares = offered[:, :, 1:] / weights[:, reached].cumsum(axis=2)
            chances = np.zeros_like(weights)
            for distances, share in zip(reached, shares.swapaxes(0, 1), strict=True):
                chances[:, distances] += share[:, ::-1].cumsum(axis=1)[:, ::-1]
            weights = (chosen + _PRIOR * prior) / (chances + _PRIOR)
        self.table(f"{kind}_vacancy")[:] = np.log(weights)
        room = self.table(f"{kind}_room").reshape(offered.shape)
        room[:, :, 1:] = -np.log(weights[:, reached].cumsum(axis=2))


def _pooled(counts: Array) -> Array:
    """The distribution over the last axis, whatever the others."""
    pooled = counts.reshape(-1, counts.shape[-1]).sum(axis=0) + 0.1
    return pooled / pooled.sum()  # type: ignore[no-any-return]
