from collections import Counter
from itertools import pairwise
from math import log

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dragoman.alignment.classes import cluster
from dragoman.kernels.ragged import Ragged


def likelihood(sentences, class_of):
    pairs = Counter(p for words in sentences for p in pairwise([-1, *(class_of[w] for w in words), -1]))
    sizes = Counter(class_of[w] for words in sentences for w in words)
    return sum(n * log(n) for n in pairs.values()) - 2 * sum(n * log(n) for n in sizes.values())


@given(st.lists(st.lists(st.integers(0, 9), max_size=8), max_size=12))
def test_no_single_move_improves_the_result(sentences):
    class_of = cluster(Ragged.of(sentences), 10, 3, rounds=100).tolist()
    reached = likelihood(sentences, class_of)
    seen = {word for words in sentences for word in words}
    assert [c < 3 for c in class_of] == [word in seen for word in range(10)]
    for word in seen:
        for other in range(3):
            assert likelihood(sentences, [*class_of[:word], other, *class_of[word + 1 :]]) < reached + 1e-5


def test_finds_the_slots_of_a_template():
    sentences = np.random.default_rng(0).integers(0, 5, (400, 3)) + np.array([0, 5, 10])
    slots = cluster(Ragged.of(sentences), 15, 3).reshape(3, 5)
    assert (slots == slots[:, :1]).all()
    assert set(slots[:, 0]) == {0, 1, 2}
