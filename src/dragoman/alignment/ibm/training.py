"""Training the models in turn, each from the one before."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from dragoman.alignment.cooccurrence import Bitext, index_pairs, links_of
from dragoman.alignment.ibm.fertility import Fertilities
from dragoman.alignment.ibm.hmm import Jumps
from dragoman.alignment.ibm.positions import Positions
from dragoman.alignment.symmetrise import Heuristic, symmetrise
from dragoman.kernels.ragged import Array, Ragged

Model = Literal["ibm1", "ibm2", "hmm", "ibm3", "ibm4", "ibm5"]

_ITERATIONS = {"ibm1": 5, "ibm2": 2, "hmm": 5, "ibm3": 3, "ibm4": 3, "ibm5": 3}
FLOOR = 1e-7  # the least p(f | e)


def align(
    source: Ragged, target: Ragged, model: Model, heuristic: Heuristic = "grow-diag-final-and"
) -> Ragged:
    """Train up to `model` in both directions, and symmetrise their best alignments."""
    directions = []
    for e, f, e_first in ((source, target, True), (target, source, False)):
        text = index_pairs(e, f)
        directions.append(links_of(text, train(text, model)[1], e_first=e_first))
    return symmetrise(directions[0], directions[1], heuristic)


def train(text: Bitext, model: Model) -> tuple[Array, Array]:
    """p(f | e) for each of the text's word pairs, and the best alignment, after training up to `model`."""
    t, alignment = np.ones(len(text.e_of)), np.zeros(len(text.f.values), np.int32)
    for trained in _stages(text, t, alignment):
        if trained == model:
            break
    return t, alignment


def _stages(text: Bitext, t: Array, alignment: Array) -> Iterator[str]:
    """Update `t` and `alignment` in place, yielding each model's name once it is trained."""
    counts = np.zeros_like(t)

    def iterations(name: str) -> Iterator[None]:
        for _ in range(_ITERATIONS[name]):
            counts.fill(0)
            yield
            totals = np.maximum(np.bincount(text.e_of, counts), FLOOR)
            np.maximum(counts / totals[text.e_of], FLOOR, out=t)

    positions = Positions(text)
    for name in ("ibm1", "ibm2"):
        for _ in iterations(name):
            if name == "ibm2":
                positions.maximise()
            positions.expect(t, counts, alignment)
        yield name

    jumps = Jumps(text)
    for _ in iterations("hmm"):
        jumps.expect(t, counts)
        jumps.maximise()
    jumps.align(t, alignment)
    yield "hmm"

    fertilities = Fertilities(text)
    for number in (3, 4, 5):
        fertilities.begin(number, t, alignment)
        for _ in iterations(f"ibm{number}"):
            fertilities.expect(number, t, counts, alignment)
            fertilities.parameters.maximise(number)
        yield f"ibm{number}"
