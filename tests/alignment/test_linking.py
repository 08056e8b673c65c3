import numpy as np
import pytest
from scipy.stats import chi2_contingency

from dragoman.alignment.cooccurrence import index_pairs
from dragoman.alignment.linking import chi_squared, link
from dragoman.kernels.ragged import Ragged


def test_chi_squared_matches_scipy():
    source, target = np.random.default_rng(0).integers(0, 6, (2, 50, 4))
    text = index_pairs(Ragged.of(source), Ragged.of(target))
    for e, f, found in zip(text.e_of - 1, text.f_of, chi_squared(text), strict=True):
        if e >= 0:
            cells = 2 * (source == e).any(axis=1) + (target == f).any(axis=1)
            table = np.bincount(cells, minlength=4).reshape(2, 2)
            result = chi2_contingency(table, correction=False)
            assert found == pytest.approx(result.statistic * (table[1, 1] > result.expected_freq[1, 1]))


def test_a_stronger_link_takes_its_words_from_a_weaker_one():
    # Source word 1 often meets target word 0, but only because both come with source word 0.
    source = [[0, 1], [0, 1], [0], [1], [2], [2], [2], [3, 3], []]
    target = [[1, 0], [0, 1], [0], [1], [2], [2], [2], [3, 3], [1]]
    links = link(Ragged.of(source), Ragged.of(target))
    assert links.row(0).tolist() == [0 << 16 | 1, 1 << 16 | 0]
    assert links.row(7).tolist() == [0, 1 << 16 | 1]
    assert links.row(8).tolist() == []
