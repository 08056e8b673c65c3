import math
from collections import Counter

import numba
import numpy as np
import pytest

from dragoman.kernels.ragged import Ragged
from dragoman.lm.arpa import arpa_lines
from dragoman.lm.counts import END, START, START_NODE, UNKNOWN, NgramCounts, live_probability
from dragoman.lm.kneser_ney import LanguageModel

WORDS = 400


def sentences(count, seed=0):
    random = np.random.default_rng(seed)
    return [(3 + (random.zipf(1.4, random.integers(1, 12)) - 1) % (WORDS - 3)).tolist() for _ in range(count)]


def textbook(corpus, order):
    """Chen and Goodman's formulas, on dictionaries."""
    padded = [(START, *words, END) for words in corpus]
    raw = Counter(s[i : i + n] for s in padded for n in range(1, order + 1) for i in range(len(s) - n + 1))
    del raw[START,]
    before = Counter(ngram[1:] for ngram in raw)
    counts = {g: c if len(g) == order or g[0] == START else before[g] for g, c in raw.items()}
    spectrum = Counter((len(g), c) for g, c in counts.items())

    def discount(g):
        t = [spectrum[len(g), k] for k in range(5)]
        k = min(counts[g], 3)
        return k - (k + 1) * t[1] / (t[1] + 2 * t[2]) * t[k + 1] / t[k]

    def probability(ngram):
        if not ngram:
            return 1 / (sum(len(g) == 1 for g in counts) + 1)
        rivals = [g for g in counts if g[:-1] == ngram[:-1]]
        if not rivals:
            return probability(ngram[1:])
        own = counts[ngram] - discount(ngram) if ngram in counts else 0
        return (own + sum(map(discount, rivals)) * probability(ngram[1:])) / sum(counts[g] for g in rivals)

    return probability


def test_estimates_match_the_textbook():
    corpus = sentences(600)
    model, probability = LanguageModel.train(Ragged.of(corpus), 3, WORDS), textbook(corpus, 3)
    for words in sentences(8, seed=1):
        padded = (START, *words, END)
        expected = [math.log(probability(padded[max(n - 2, 0) : n + 1])) for n in range(1, len(padded))]
        assert model.score([*words, END]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("order", "prune"), [(2, False), (4, False), (6, False), (4, True)])
def test_kenlm_agrees_on_the_exported_model(order, prune, tmp_path):
    model = LanguageModel.train(Ragged.of(sentences(500)), order, WORDS, prune)
    names = [f"w{word}" for word in range(WORDS)]
    (tmp_path / "lm.arpa").write_text("\n".join(arpa_lines(model, names)) + "\n")
    peer = pytest.importorskip("kenlm").Model(str(tmp_path / "lm.arpa"))
    for words in sentences(100, seed=1):
        expected = peer.score(" ".join(names[word] for word in words)) * math.log(10)
        assert model.score([*words, END]).sum() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("order", "size"), [(1, 300), (2, 1), (4, 300), (8, 40), (3, 0)])
@pytest.mark.parametrize("prune", [False, True])
def test_distributions_sum_to_one(order, size, prune):
    corpus = sentences(size)
    model = LanguageModel.train(Ragged.of(corpus), order, WORDS, prune)
    vocabulary = {UNKNOWN, *(word for words in corpus for word in [*words, END])}
    for context in [[], *corpus[:3], *sentences(3, seed=1)]:
        assert sum(math.exp(model.score([*context, word])[-1]) for word in vocabulary) == pytest.approx(
            1, abs=1e-4
        )


@numba.njit
def live_distribution(counts, context):
    state = START_NODE
    for word in context:
        state = live_probability(counts, state, word, 1 / WORDS, 0.75, 10.0)[1]
    return np.array(
        [live_probability(counts, state, word, 1 / WORDS, 0.75, 10.0)[0] for word in range(WORDS)]
    )


def test_the_live_model_sums_to_one_and_takes_sentences_back_exactly():
    kept, dropped = sentences(50), sentences(30, seed=1)
    direct = NgramCounts.empty(4).counting(Ragged.of(kept))
    undone = (
        NgramCounts.empty(4)
        .counting(Ragged.of(dropped))
        .counting(Ragged.of(kept))
        .counting(Ragged.of(dropped), -1)
    )
    for words in kept[:5] + dropped[:5]:
        context = np.array(words[:3], np.int32)
        assert live_distribution(direct, context).sum() == pytest.approx(1)
        assert (live_distribution(direct, context) == live_distribution(undone, context)).all()
