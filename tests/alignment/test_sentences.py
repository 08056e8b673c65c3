import itertools
import math
import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman import sample
from dragoman.alignment.sentences import evidence, lattice
from dragoman.alignment.sentences.aligner import align_sentences
from dragoman.alignment.sentences.band import Band, _longest_chain
from dragoman.alignment.sentences.documents import match_documents
from dragoman.alignment.sentences.lexicon import Lexicon, first_guesses
from dragoman.alignment.sentences.sides import Side, Vocabulary
from dragoman.alignment.sentences.sounds import skeleton
from dragoman.text.languages import language

EN, PRS = language("en"), language("prs")
BASELINE = sample.pairs("baseline")
SHAPES = lattice.SHAPES.tolist()


def align(sources, targets, languages=(EN, PRS), **options):
    [beads] = align_sentences([([sources], [targets])], *languages, **options)
    return beads


def spans(beads):
    return {(tuple(bead.source), tuple(bead.target)) for bead in beads}


def cells_of(band):
    return [(i, j) for i in range(len(band.low)) for j in range(band.low[i], band.high[i])]


def every_path(at, end, cells, scores):
    """Each way from a cell to the end, as its score and its beads."""
    if at == end:
        yield 0.0, []
    steps = [((at[0] + a, at[1] + b), shape, 0.0) for shape, (a, b) in enumerate(SHAPES)]
    for size in range(1, max(end) + 1):
        cost = lattice.GAP_OPENS + (size - 1) * lattice.GAP_EXTENDS
        steps += [((at[0] + size, at[1]), None, cost), ((at[0], at[1] + size), None, cost)]
    for to, shape, cost in steps:
        if to in cells:
            for score, beads in every_path(to, end, cells, scores):
                if shape is None:
                    yield score + cost, beads
                else:
                    yield score + scores[cells[to], shape], [(cells[to], shape), *beads]


@pytest.mark.parametrize(
    ("low", "high"),
    [([0, 0, 0, 0], [5, 5, 5, 5]), ([0, 0, 1, 1, 3], [2, 3, 4, 5, 5]), ([0] * 6, [2] * 6), ([0, 0], [6, 6])],
)
def test_posteriors_match_enumeration(low, high):
    band = Band.between(np.array(low), np.array(high))
    cells = {cell: at for at, cell in enumerate(cells_of(band))}
    # Scores this low make gaps compete with beads.
    scores = np.random.default_rng(len(cells)).normal(-7, 3, (len(cells), len(SHAPES))).astype(np.float32)
    expected, total = np.zeros(scores.shape), 0.0
    for score, beads in every_path((0, 0), max(cells), cells, scores.astype(float)):
        total += math.exp(score)
        for bead in beads:
            expected[bead] += math.exp(score)
    assert lattice.posteriors(band, scores) == pytest.approx(expected / total, abs=1e-5)


def test_word_evidence_matches_its_formula():
    vocabulary = Vocabulary()
    english, dari = zip(*BASELINE[:60], strict=True)
    source, target = Side.of([english], EN, vocabulary), Side.of([dari], PRS, vocabulary)
    guesses = first_guesses(source.words.values, target.words.values, vocabulary)
    lexicon = Lexicon.learn(source.words, target.words, guesses)
    band = Band.around(np.array([(n, n) for n in range(60)]), 60, 60)
    habits = evidence.Habits.guess([(source, target)])
    nothing = Lexicon.learn(source.words.take(np.arange(0)), target.words.take(np.arange(0)), 0 * guesses)
    scores = evidence.score_beads(source, target, band, habits, lexicon)
    scores -= evidence.score_beads(source, target, band, habits, nothing)

    def explained(given, rows, other, columns, table):
        places = range(given.words.starts[rows[0]], given.words.starts[rows[1]])
        support = defaultdict(float)
        for at in places:
            entries = slice(*table.starts[given.words.values[at] :][:2])
            for word, share in zip(table.words[entries], table.shares[entries], strict=True):
                support[word] += share * given.rarity[at] / len(places)
        words = other.words.values[other.words.starts[columns[0]] : other.words.starts[columns[1]]]
        return sum(math.log(table.unexplained[word] + support[word]) for word in words)

    for cell, (i, j) in random.Random(0).sample(list(enumerate(cells_of(band))), 60):
        for shape, (a, b) in enumerate(SHAPES[: lattice.PAIRED]):
            if a <= i and b <= j:
                both = explained(source, (i - a, i), target, (j - b, j), lexicon.forward)
                both += explained(target, (j - b, j), source, (i - a, i), lexicon.backward)
                assert scores[cell, shape] == pytest.approx(evidence._WORD_WEIGHT * both, abs=1e-3)

    ids, table = vocabulary.ids, lexicon.matrix().toarray()
    assert table[ids["court"]].argmax() == ids["محکمه"]


POINTS = st.lists(st.tuples(st.integers(0, 29), st.integers(0, 39)), max_size=9)


@given(POINTS)
def test_the_chain_is_the_longest(points):
    def rises(chain):
        return all(a[0] < b[0] and a[1] < b[1] for a, b in itertools.pairwise(chain))

    chain = _longest_chain(np.array(points, np.int64).reshape(-1, 2)).tolist()
    assert rises(chain)
    assert not any(map(rises, itertools.combinations(sorted(points), len(chain) + 1)))


@given(POINTS)
def test_a_band_joins_the_corners_and_transposes(points):
    band = Band.around(np.array(points, np.int64).reshape(-1, 2), 30, 40)
    cells = cells_of(band)
    assert (cells[0], cells[-1]) == ((0, 0), (30, 40))
    assert (band.low[1:] < band.high[:-1]).all()
    assert sorted((i, j) for j, i in cells_of(band.transposed())) == cells


def test_a_band_without_anchors_grows_with_the_documents_not_with_their_product():
    assert Band.around(np.zeros((0, 2), np.int64), 100_000, 90_000).starts[-1] <= 5_000_000


@given(*[st.lists(st.text("ab1 .", min_size=1, max_size=12), max_size=8)] * 2)
def test_beads_never_overlap_whatever_the_text(sources, targets):
    beads = align(sources, targets)
    for side, sentences in enumerate((sources, targets)):
        used = [number for bead in beads for number in bead[side]]
        assert used == sorted(set(used) & set(range(len(sentences))))
    assert all(0 < bead.confidence <= 1 for bead in beads)


def test_merged_split_dropped_and_added_sentences():
    pairs = random.Random(1).sample(BASELINE, 200)
    english, dari = map(list, zip(*pairs, strict=True))
    dari.insert(160, "این جمله را مترجم خودش اضافه کرده و در متن اصلی نیامده است.")
    del dari[120]
    english[80:82] = [" ".join(english[80:82])]
    dari[40:43] = [" ".join(dari[40:43])]
    found = spans(align(english, dari))
    assert {((40, 41, 42), (40,)), ((80,), (78, 79)), ((118,), (117,)), ((120,), (118,))} <= found
    assert {((158,), (156,)), ((159,), (158,))} <= found
    assert len(found) == 196


@pytest.mark.parametrize("missing", [range(100), range(90, 200), range(220, 303)])
def test_a_missing_chapter(missing):
    pairs = random.Random(2).sample(BASELINE, len(BASELINE))
    kept = [number for number in range(len(pairs)) if number not in missing]
    found = spans(align([en for en, _ in pairs], [pairs[number][1] for number in kept]))
    assert len(found ^ {((number,), (at,)) for at, number in enumerate(kept)}) <= 4


def test_paragraph_breaks_settle_what_words_cannot():
    sizes = [3, 2, 4, 1, 3, 2, 2, 4, 3, 1, 2, 3]
    source = [["aaaa " * 8] * size for size in sizes]
    target = [["bbbb " * 8] * size for at, size in enumerate(sizes) if at != 6]
    [beads] = align_sentences([(source, target)], EN, language("it"))
    assert {((n,), (n,)) for n in range(13)} | {((n + 2,), (n,)) for n in range(17, 28)} <= spans(beads)


def test_known_pairs_help_with_a_short_document():
    english = ["The judge has a fever.", "The nurse has a cough.", "The child has a wound."]
    dari = ["قاضی تب دارد.", "طفل زخم دارد."]
    assert min(bead.confidence for bead in align(english, dari)) < 0.8
    helped = align(english, dari, known=BASELINE)
    assert spans(helped) == {((0,), (0,)), ((2,), (1,))}
    assert min(bead.confidence for bead in helped) > 0.8


def test_empty_documents_among_others():
    full = [["Take 2 tablets."]], [["۲ تابلیت بخورید."]]
    found = align_sentences([([], full[1]), full, (full[0], [])], EN, PRS)
    assert [len(beads) for beads in found] == [0, 1, 0]


def test_loanwords_sound_alike_across_scripts():
    assert skeleton("protein") == skeleton("پروتین") == skeleton("протеин") != skeleton("plasma")


def test_documents_are_matched_by_content():
    english = ["Give 250 mg of paracetamol.", "Article 17 of 2004.", "Kabul, 15 March."]
    dari = ["کابل، ۱۵ مارچ.", "۲۵۰ ملی‌گرام پاراستامول بدهید.", "ماده ۱۷ سال ۲۰۰۴."]
    assert match_documents(english, dari, EN, PRS) == [(0, 1), (1, 2), (2, 0)]


@pytest.mark.parametrize(("stem", "code"), [("en-prs/doc", "prs"), ("zh-en/dev", "zh")])
def test_real_text_with_a_tenth_missing(shared, stem, code):
    rng = random.Random(3)
    sides = [(shared / "data" / f"{stem}.{end}").read_bytes().decode().split("\n") for end in ("en", code)]
    kept = [[number for number in range(1000) if rng.random() > 0.05] for _ in sides]
    texts = [[side[number] for number in numbers] for side, numbers in zip(sides, kept, strict=True)]
    outcomes = Counter(
        (bead.confidence > 0.8, [kept[0][i] for i in bead.source] == [kept[1][j] for j in bead.target])
        for bead in align(*texts, (EN, language(code)))
    )
    assert outcomes[True, True] > 0.9 * len(set(kept[0]) & set(kept[1]))
    assert outcomes[True, False] < 0.01 * outcomes[True, True]
