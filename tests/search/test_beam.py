import functools
import itertools
import math

import numpy as np
import pytest

from dragoman import sample
from dragoman.engine.engine import Engine
from dragoman.engine.live import Live
from dragoman.engine.reading import read_part, read_source
from dragoman.lm.counts import END
from dragoman.phrases.extraction import BACKWARD, FORWARD, MONOTONE, SWAP
from dragoman.search import features as f
from dragoman.search.decoder import Decoder
from dragoman.search.inputs import FREE, IBM, ITG, Limits
from dragoman.text.languages import language


@functools.cache
def trained():
    return Engine.train(sample.pairs("baseline"), language("en"), language("prs"))


def searched(text, limits):
    live, decoder = Live(trained().base), Decoder()
    tokens = read_source(text, live)
    sentence = read_part(tokens, 0, len(tokens), (), live).sentence
    decoder.draft(live.models, [sentence._replace(walls=0)], limits)
    return decoder, len(tokens)


def derivations(decoder, free):
    """Every way to cover the free words with options, in any order."""
    if not free:
        yield []
    for start, size in itertools.product(free, range(1, len(free) + 1)):
        if free >= (span := set(range(start, start + size))):
            for option in decoder.options.ranked[slice(*decoder.options.spans[start, size])]:
                yield from ([option, *rest] for rest in derivations(decoder, free - span))


def score(decoder, length, path):
    """A derivation's score from the definitions, on whole sequences and with no states."""
    values = np.zeros(f.COUNT)
    values[: f.OF_PHRASE] = decoder.options.values[path, : f.OF_PHRASE].sum(axis=0)
    places = decoder.options.records[path][["first", "length"]].tolist()
    words = decoder.options.words[[at for first, size in places for at in range(first, first + size)]]
    for stream, name in enumerate(["word", "class", "pair"]):
        values[f.LM + stream] = decoder.models.fluency.base[stream].score([*words[name], END]).sum()
    free, after = set(range(length)), 0
    for option in decoder.options.records[path]:
        start, end, jumps, swaps = (
            int(option["start"]),
            int(option["end"]),
            decoder.order.jumps,
            decoder.order.swaps,
        )
        values[f.DISTORTION] += abs(start - after)
        values[f.JUMP] += math.log(jumps[after, start] / sum(jumps[after, word] for word in free))
        values[f.SWAPS] += sum(swaps[word, end] - swaps[word, start] for word in free if word < start)
        turn = (
            (FORWARD if start - 1 in free else MONOTONE)
            if start >= after
            else BACKWARD
            if end in free
            else SWAP
        )
        values[f.ORIENTATION + turn] += option["orientations"][turn]
        free, after = free - set(range(start, end)), end
    return values @ decoder.models.weights, tuple(words["literal"])


@pytest.mark.parametrize("text", ["The doctor is here", "Take 2 zorps .", "the court"])
def test_an_unpruned_search_matches_enumeration(text):
    decoder, length = searched(text, Limits(beam=5000, options=2, window=10))
    best = {}
    for value, words in sorted(
        score(decoder, length, path) for path in derivations(decoder, set(range(length)))
    ):
        best[words] = value
    found = decoder.best(10_000)
    texts = decoder.texts(found.paths)
    assert {tuple(texts.row(n)): value for n, value in enumerate(found.scores)} == pytest.approx(
        best, abs=1e-3
    )
    assert texts.rows == len(best)
    assert (np.diff(found.scores) <= 1e-4).all()


def test_samples_follow_the_model():
    decoder, length = searched("the court is", Limits(beam=5000, options=2, window=10))
    odds = {}
    for value, words in (score(decoder, length, path) for path in derivations(decoder, set(range(length)))):
        odds[words] = odds.get(words, 0) + math.exp(0.3 * value)
    found = decoder.sample(20_000, 0.3)
    texts = decoder.texts(found.paths)
    assert found.scores[0] == pytest.approx(decoder.best(1).scores[0], abs=1e-4)
    for n, share in enumerate(found.shares):
        assert share == pytest.approx(odds[tuple(texts.row(n))] / sum(odds.values()), abs=0.012)


@pytest.mark.parametrize(
    ("constraint", "window", "words", "orders"),
    [
        (FREE, 9, 5, 120),
        (FREE, 0, 5, 1),
        (ITG, 9, 4, 22),
        (ITG, 9, 5, 90),
        (ITG, 9, 6, 394),
        (IBM, 2, 5, 16),
        (IBM, 3, 5, 54),
    ],
)
def test_reordering_constraints_allow_the_known_numbers_of_orders(constraint, window, words, orders):
    decoder, _ = searched(
        " ".join(f"zq{letter}" for letter in "abcdef"[:words]), Limits(5000, 1, window, constraint)
    )
    assert len(decoder.best(1000).scores) == orders


def test_features_times_weights_give_each_score():
    engine = trained().frozen()
    for number, (source, target) in enumerate(sample.pairs("document")):
        drafts = engine.alternatives(source if number % 5 else f"{source} " * 12, 20)
        assert len({draft.text for draft in drafts}) == len(drafts) > 1
        for draft in drafts:
            total = sum(value * engine.weights[name] for name, value in draft.features.items())
            assert total == pytest.approx(draft.score, rel=1e-4, abs=1e-3)
        engine.teach(str(number), source, target, engine.study(source, target))
    assert drafts[0].features["project word LM"] != 0
