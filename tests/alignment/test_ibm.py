"""The models against enumeration, with their formulas written out as in Brown et al. (1993)."""

from collections import defaultdict
from itertools import combinations, pairwise, product
from math import ceil, comb, exp, factorial, prod

import numpy as np
import pytest

from dragoman.alignment.cooccurrence import LONGEST, index_pairs
from dragoman.alignment.ibm.fertility import Fertilities
from dragoman.alignment.ibm.hmm import EMPTY, Jumps
from dragoman.alignment.ibm.parameters import SPURIOUS
from dragoman.alignment.ibm.positions import Positions
from dragoman.alignment.ibm.training import align
from dragoman.kernels.ragged import Ragged

E = [[0, 1, 2], [1, 1], [2], [3, 0, 1]]
F = [[0, 1, 2, 1], [3, 0, 1], [2, 2], [1, 3, 0, 2, 4]]
MODELS = ["ibm1", "ibm2", "hmm", "ibm3", "ibm4", "ibm5"]


@pytest.fixture
def text():
    return index_pairs(Ragged.of(E), Ragged.of(F))


@pytest.fixture
def t(text):
    return np.random.default_rng(1).uniform(0.05, 1, len(text.e_of))


def every_alignment(row):
    return list(product(range(len(E[row]) + 1), repeat=len(F[row])))


def word_pairs(text, row, links):
    number = {pair: n for n, pair in enumerate(zip(text.e_of - 1, text.f_of, strict=True))}
    return [number[[-1, *E[row]][i], f] for i, f in zip(links, F[row], strict=True)]


def posteriors(text, t, row, alignments, prior):
    joint = {links: prior(row, links) * prod(t[word_pairs(text, row, links)]) for links in alignments}
    total = sum(joint.values())
    return {links: p / total for links, p in joint.items()}


def check(text, t, counts, alignment, prior, candidates=every_alignment):
    """The counts are the candidates' expectations, and the alignment is the best of them."""
    expected = np.zeros_like(t)
    for row in range(len(E)):
        shares = posteriors(text, t, row, candidates(row), prior)
        for links, share in shares.items():
            np.add.at(expected, word_pairs(text, row, links), share)
        found = tuple(Ragged(alignment, text.f.starts).row(row))
        assert shares[found] == pytest.approx(max(shares.values()))
    assert counts == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("number", [1, 2])
def test_models_1_and_2_match_enumeration(text, t, number):
    model, counts, alignment = Positions(text), np.zeros_like(t), np.zeros(len(text.f.values), np.int32)
    if number == 2:
        model.expect(t, np.zeros_like(t), alignment)
        model.maximise()
    model.expect(t, counts, alignment)

    def prior(row, links):
        return prod(model.table[len(E[row]), j, i] if number == 2 else 1 for j, i in enumerate(links))

    check(text, t, counts, alignment, prior)


def test_the_hmm_matches_enumeration(text, t):
    model, counts, alignment = Jumps(text), np.zeros_like(t), np.zeros(len(text.f.values), np.int32)
    model.expect(t, np.zeros_like(t))
    model.maximise()
    model.expect(t, counts)
    model.align(t, alignment)

    def jumps(row, links):
        return [(len(E[row]), *jump) for jump in pairwise([0, *filter(None, links)])]

    def prior(row, links):
        return EMPTY ** links.count(0) * prod(model.table[jump] for jump in jumps(row, links))

    check(text, t, counts, alignment, prior)
    expected = np.zeros_like(model.counts)
    for row in range(len(E)):
        assert sum(prior(row, links) for links in every_alignment(row)) == pytest.approx(1)
        for links, share in posteriors(text, t, row, every_alignment(row), prior).items():
            for jump in jumps(row, links):
                expected[jump] += share
    assert model.counts == pytest.approx(expected)


def textbook(model, number, row, links):
    e, f = E[row], F[row]
    size = model.parameters.layout.size

    def p(name, *index):
        return np.exp(model.parameters.table(name)[index])

    spurious = links.count(0)
    if 2 * spurious > len(f):
        return 0
    result = (
        comb(len(f) - spurious, spurious) * SPURIOUS**spurious * (1 - SPURIOUS) ** (len(f) - 2 * spurious)
    )
    centre, previous, vacant = -1, -1, list(range(len(f)))
    for i, word in enumerate(e, 1):
        places = [j for j, link in enumerate(links) if link == i]
        result *= p("fertility", word, len(places)) * (factorial(len(places)) if number == 3 else 1)
        for k, j in enumerate(places):
            kind = model.f_classes[f[j]]
            if number == 3:
                result *= p("absolute", len(f), i, j)
            elif number == 4:
                head = p("head", previous, kind, j - centre + size)
                result *= p("tail", kind, j - places[k - 1]) if k else head
            else:
                choices = [
                    v for v in vacant[: len(vacant) - len(places) + k + 1] if not k or v > places[k - 1]
                ]
                origin = sum(v <= (places[k - 1] if k else centre) for v in vacant)
                weights = p("tail_vacancy", kind) if k else np.roll(p("head_vacancy", kind), -size)
                weight = {v: weights[vacant.index(v) + 1 - origin] for v in choices}
                result *= weight[j] / sum(weight.values())
                vacant.remove(j)
        if places:
            centre, previous = ceil(sum(places) / len(places)), model.e_classes[word]
    return result


def started(text, t, number, classes=2):
    model = Fertilities(text, classes)
    alignment = np.array([1, 3, 3, 2, 0, 2, 1, 1, 1, 3, 1, 0, 2, 1], np.int32)
    model.begin(number, t, alignment)
    return model, alignment


@pytest.mark.parametrize("number", [3, 4, 5])
def test_fertility_models_score_every_alignment_by_their_formula(text, t, number):
    model, _ = started(text, t, number)
    for row in range(len(E)):
        for links in every_alignment(row):
            score = model.score(number, row, np.array(links, np.int32))
            assert exp(score) == pytest.approx(textbook(model, number, row, links), rel=1e-9, abs=1e-15)


@pytest.mark.parametrize("number", [3, 4, 5])
def test_counts_come_from_the_neighbourhood_of_a_local_best(text, t, number):
    model, alignment = started(text, t, number)
    counts = np.zeros_like(t)
    model.expect(number, t, counts, alignment, cutoff=0.0)

    def neighbourhood(row):
        best = Ragged(alignment, text.f.starts).row(row).tolist()
        changes = [{j: i} for j in range(len(best)) for i in range(len(E[row]) + 1)]
        changes += [{j: best[k], k: best[j]} for j, k in combinations(range(len(best)), 2)]
        return {tuple(change.get(j, i) for j, i in enumerate(best)) for change in changes}

    check(text, t, counts, alignment, lambda row, links: textbook(model, number, row, links), neighbourhood)


@pytest.mark.parametrize(("number", "deficient"), [(3, True), (4, True), (5, False)])
def test_only_model_5_wastes_nothing_on_impossible_places(text, t, number, deficient):
    model, _ = started(text, t, number, classes=1)
    model.parameters.table("fertility")[:] = model.parameters.table("spurious")[:] = 0
    mass = defaultdict(float)
    for links in every_alignment(3):
        mass[tuple(sorted(links))] += exp(model.score(number, 3, np.array(links, np.int32)))
    if deficient:
        assert mass[1, 1, 2, 3, 3] < 0.5
    else:
        assert list(mass.values()) == pytest.approx([1] * len(mass))


@pytest.mark.parametrize("model", MODELS)
def test_learns_a_language_that_reverses_its_words(model):
    random = np.random.default_rng(0)
    source = [random.permutation(30)[: random.integers(2, 7)] for _ in range(300)]
    links = align(Ragged.of(source), Ragged.of([words[::-1] for words in source]), model)
    expected = [i << 16 | len(words) - 1 - i for words in source for i in range(len(words))]
    assert links.values.tolist() == expected


@pytest.mark.parametrize("model", ["ibm2", "ibm5"])
def test_empty_overlong_and_lopsided_pairs(model):
    source = Ragged.of([[], [1], [1] * (LONGEST + 1), [2], list(range(LONGEST))])
    target = Ragged.of([[1], [], [1], [2] * 40, list(range(LONGEST))])
    assert align(source, target, model, "union").lengths[:3].tolist() == [0, 0, 0]
    assert align(Ragged.of([]), Ragged.of([]), model).rows == 0
