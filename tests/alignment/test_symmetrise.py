from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.alignment.symmetrise import symmetrise
from dragoman.kernels.ragged import Ragged


def merged(forward, backward, heuristic):
    rows = [Ragged.of([[], sorted(i << 16 | j for i, j in links)]) for links in (forward, backward)]
    return [divmod(link, 1 << 16) for link in symmetrise(*rows, heuristic).row(1).tolist()]


@pytest.mark.parametrize(
    ("heuristic", "added"),
    [
        ("intersection", []),
        ("grow", [(0, 1)]),
        ("grow-diag", [(0, 1), (1, 2)]),
        ("grow-diag-final-and", [(0, 1), (1, 2), (4, 4)]),
        ("grow-diag-final", [(0, 1), (1, 2), (4, 4), (6, 0)]),
        ("union", [(0, 1), (1, 2), (4, 1), (4, 4), (6, 0)]),
    ],
)
def test_what_each_heuristic_adds(heuristic, added):
    forward, backward = [(0, 0), (0, 1), (1, 2), (4, 4)], [(0, 0), (4, 1), (6, 0)]
    assert merged(forward, backward, heuristic) == [(0, 0), *added]


links = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)))


@given(links, links)
def test_heuristics_lie_between_intersection_and_union(forward, backward):
    order = ["intersection", "grow-diag", "grow-diag-final", "union"]
    results = [set(merged(forward, backward, heuristic)) for heuristic in order]
    assert (results[0], results[-1]) == (forward & backward, forward | backward)
    assert all(smaller <= larger for smaller, larger in pairwise(results))
