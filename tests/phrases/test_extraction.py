from collections import Counter
from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dragoman import sample
from dragoman.engine.alignments import align_corpus
from dragoman.engine.building import build
from dragoman.engine.corpus import bitext
from dragoman.engine.recipe import Recipe
from dragoman.kernels.ragged import Ragged, offsets
from dragoman.phrases.extraction import INSTANCE, TOKEN, Bitext, extract, most_instances, new_bounds
from dragoman.phrases.table import KEPT
from dragoman.text.languages import language

LONGEST = 3


def instances(text, sentence=0, longest=LONGEST):
    found = np.zeros(most_instances(len(text.source.row(sentence)), longest), INSTANCE)
    return found[: extract(text, sentence, longest, new_bounds(), found)]


def brute_force(sources, targets, links):
    spans = set()
    for start, end, first, stop in product(
        range(sources), range(sources + 1), range(targets), range(targets + 1)
    ):
        inside = [j for i, j in links if start <= i < end]
        consistent = inside and all((start <= i < end) == (first <= j < stop) for i, j in links)
        is_short = end - start <= LONGEST and stop - first <= LONGEST + 1
        if consistent and is_short and min(inside) - first <= 2 and stop - 1 - max(inside) <= 2:
            spans.add((start, end, first, stop))
    return spans


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 6)), max_size=8))
def test_extraction_matches_brute_force(links):
    tokens = np.zeros(7, TOKEN)
    tokens["word"] = np.arange(10, 17)
    packed = Ragged.of([sorted(i << 16 | j for i, j in links)])
    found = instances(Bitext(Ragged.of([range(10, 16)]), Ragged(tokens, offsets([7])), packed))
    places = found[["source_start", "source_length", "target_at", "target_length"]].tolist()
    spans = [(start, start + size, first, first + length) for start, size, first, length in places]
    expected = brute_force(6, 7, links)
    assert len(spans) == len(set(spans))
    assert set(spans) >= expected
    # What is left is the backoff of words without a phrase of their own: one of their links, or nothing.
    for start, end, first, stop in set(spans) - expected:
        linked = [j for i, j in links if i == start]
        assert end == start + 1
        assert (first in linked and stop > first) if linked else stop == first


def test_the_table_holds_the_counts_of_the_instances():
    recipe, languages = Recipe(), (language("en"), language("prs"))
    corpus, _ = align_corpus(sample.pairs("baseline"), *languages, recipe)
    base = build(corpus, *languages, recipe)
    corpus = corpus.summed()
    text = bitext(corpus.source, corpus.target, corpus.links, base.source_ids.get, base.target_ids.get)
    found = np.concatenate([instances(text, n, recipe.phrase_length) for n in range(text.source.rows)])

    def words(record):
        return tuple(text.target.values["word"][record["target_at"] :][: record["target_length"]].tolist())

    pairs = Counter((int(instance["source_key"]), words(instance)) for instance in found)
    targets, sources = Counter(map(words, found)), Counter(found["source_key"].tolist())
    kinds = Counter(key for key, _ in pairs)
    table = base.parts.table
    heads = table.sources[table.sources["key"] != 0]
    assert dict(heads[["key", "count"]].tolist()) == sources
    for key, first, _ in heads.tolist():
        entries = table.entries[first : first + min(kinds[key], KEPT)]
        assert entries["is_last"].tolist() == [0] * (len(entries) - 1) + [1]
        for entry in entries:
            assert (entry["count"], entry["target_count"]) == (
                pairs[key, words(entry)],
                targets[words(entry)],
            )
