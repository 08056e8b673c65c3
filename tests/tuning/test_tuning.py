import numpy as np
import pytest
from sacrebleu.metrics import BLEU

from dragoman.kernels.ragged import Ragged
from dragoman.search.bleu import REFERENCE, expected_statistics, log_bleu, statistics
from dragoman.tuning.lists import Lists, Scored
from dragoman.tuning.mert import line_search, mert
from dragoman.tuning.risk import minimise_risk


def rows(random, count):
    return [random.integers(0, 4, random.integers(1, 14)).tolist() for _ in range(count)]


def lists(seed):
    """Alternatives whose first feature tells how good they are; the others are noise."""
    random, sentences = np.random.default_rng(seed), []
    for _ in range(40):
        found = statistics(Ragged.of(rows(random, 15)), Ragged.of(rows(random, 2)))
        features = random.normal(size=(15, 4))
        features[:, 0] = np.array([*map(log_bleu, found + 3)]) * 5 + 0.1 * features[:, 0]
        sentences.append(Scored(features, found, np.zeros(15)))
    return Lists.of(sentences)


def bleu_of_best(found, weights):
    best = (found.features @ weights).reshape(-1, 15).argmax(axis=1) + found.starts[:-1]
    return log_bleu(found.statistics[best].sum(axis=0, dtype=float))


def test_statistics_match_sacrebleu_with_several_references():
    random, peer = np.random.default_rng(0), BLEU(tokenize="none", effective_order=True)
    for _ in range(50):
        texts, references = rows(random, 3), rows(random, 3)
        for text, row in zip(texts, statistics(Ragged.of(texts), Ragged.of(references)), strict=True):
            score = peer.sentence_score(
                " ".join(map(str, text)), [" ".join(map(str, words)) for words in references]
            )
            assert row.tolist() == [*score.counts, *score.totals, score.ref_len]


def test_expected_statistics_of_a_certain_text_are_those_against_it():
    texts = rows(np.random.default_rng(0), 5)
    expected = expected_statistics(Ragged.of(texts), np.array([0, 0, 1, 0, 0], np.float32))
    assert (expected == statistics(Ragged.of(texts), Ragged.of(texts[2:3]))).all()
    assert expected[0, REFERENCE] == len(texts[2])


@pytest.mark.parametrize("seed", range(4))
def test_the_line_search_matches_a_grid(seed):
    found = lists(seed)
    weights, direction = np.random.default_rng(seed).normal(size=(2, 4))
    step, score = line_search(found, weights, direction)
    grid = [bleu_of_best(found, weights + at * direction) for at in np.tan(np.linspace(-1.56, 1.56, 3000))]
    assert score == pytest.approx(bleu_of_best(found, weights + step * direction))
    assert max(grid) - 1e-9 <= score <= max(grid) + 0.02


@pytest.mark.parametrize("tune", [mert, lambda *given: minimise_risk(*given, caution=0.1, steps=30)])
def test_tuning_finds_the_feature_that_matters(tune):
    start = np.array([0, 1, 1, 0.2], np.float32)
    tuned = tune(lists(0), start, np.array([True, True, True, False]))
    assert tuned[0] > 3 * abs(tuned[1:3]).max()
    assert tuned[3] == start[3]
    assert bleu_of_best(lists(1), tuned) > bleu_of_best(lists(1), start) + 0.3
