from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.kernels.ragged import Ragged
from dragoman.lm.choices import NOTHING, choose, score_sentences
from dragoman.lm.counts import END
from dragoman.lm.kneser_ney import LanguageModel

words = st.integers(3, 8)


@given(
    st.lists(st.lists(words, max_size=6), max_size=20),
    st.lists(st.lists(words | st.just(NOTHING), min_size=1, max_size=3), max_size=5),
)
def test_the_choice_is_the_best_of_all_sentences(corpus, choices):
    model = LanguageModel.train(Ragged.of(corpus), 3, 9)
    sentences = [[word for word in sentence if word != NOTHING] for sentence in product(*choices)]
    expected = [model.score(np.array([*sentence, END])).sum() for sentence in sentences]
    scores = np.zeros(len(sentences))
    score_sentences(model, Ragged.of(sentences), scores)
    assert scores == pytest.approx(expected, abs=1e-4)
    chosen = tuple(choose(model, Ragged.of(choices)).tolist())
    assert expected[list(product(*choices)).index(chosen)] == pytest.approx(max(expected), abs=1e-4)
