"""The project's own phrases: every instance that its edits hold, chained from newest to oldest.

Nothing is summed ahead of time. The decoder weighs a phrase's latest instances by their age and
context, and so forgetting an edit is only a matter of skipping its instances.
"""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array, Ragged, offsets, with_room
from dragoman.kernels.tables import add, extend, new_table, slot, table_with_room
from dragoman.phrases.extraction import (
    INSTANCE,
    MONOTONE,
    TOKEN,
    Bitext,
    extract,
    most_instances,
    new_bounds,
    target_key,
)
from dragoman.phrases.table import SOURCE_PHRASE

# Where a target token stands in the project.
PLACE = np.dtype([("sentence", np.int32), ("previous", np.int32), ("form", np.int32)])
SENTENCE = np.dtype(
    [
        ("rank", np.int32),  # among the living edits, from 1; 0 once forgotten
        ("source_at", np.int32),
        ("target_at", np.int32),
        ("links_at", np.int32),
        ("instances_at", np.int32),
    ]
)
CORRECTED = 1 << 30  # extends the key of a source phrase whose translation an edit changed on purpose


class PhraseIndex(NamedTuple):
    """Position 0 of `instances` and `places` is unused, so that 0 ends a chain."""

    heads: Array  # hash table of SOURCE_PHRASE: the newest instance, and how many are alive
    target_counts: Array  # hash table: target key -> living instances
    instances: Array
    sentences: Array  # and one more, which holds where the arrays end
    source: Array  # word ids
    tokens: Array
    places: Array  # beside `tokens`; `previous` is the same word's last place
    latest: Array  # target word -> its newest place
    links: Array
    living: int  # edits
    source_keys: int  # in `heads`
    target_keys: int

    @staticmethod
    def empty() -> "PhraseIndex":
        sentences = np.zeros(1, SENTENCE)
        sentences[0] = (0, 0, 1, 0, 1)
        return PhraseIndex(
            new_table(0, SOURCE_PHRASE),
            new_table(0),
            np.zeros(1, INSTANCE),
            sentences,
            np.zeros(0, np.int32),
            np.zeros(1, TOKEN),
            np.zeros(1, PLACE),
            np.zeros(0, np.int32),
            np.zeros(0, np.int32),
            0,
            0,
            0,
        )

    def adding(
        self, sentence: int, text: Bitext, forms: list[int], corrections: Array, longest: int, words: int
    ) -> "PhraseIndex":
        """The index with one more pair, which replaces `self`. `words` is the target vocabulary's size."""
        _, source_at, target_at, links_at, instances_at = self.sentences[sentence].tolist()
        source, tokens, links = text.source.values, text.target.values, text.links.values
        most = most_instances(len(source), longest) + 2 * len(corrections)
        index = PhraseIndex(
            table_with_room(self.heads, self.source_keys + most),
            table_with_room(self.target_counts, self.target_keys + most),
            with_room(self.instances, instances_at + most),
            with_room(self.sentences, sentence + 2),
            with_room(self.source, source_at + len(source)),
            with_room(self.tokens, target_at + len(tokens)),
            with_room(self.places, target_at + len(tokens)),
            with_room(self.latest, words),
            with_room(self.links, links_at + len(links)),
            self.living + 1,
            self.source_keys,
            self.target_keys,
        )
        found = index.instances[instances_at:]
        used = _add_corrections(text, corrections, found, extract(text, 0, longest, new_bounds(), found))
        index.source[source_at : source_at + len(source)] = source
        index.tokens[target_at : target_at + len(tokens)] = tokens
        index.places["form"][target_at : target_at + len(tokens)] = forms
        index.links[links_at : links_at + len(links)] = links
        index.sentences["rank"][sentence] = index.living
        index.sentences[sentence + 1] = (
            0,
            source_at + len(source),
            target_at + len(tokens),
            links_at + len(links),
            instances_at + used,
        )
        source_keys = self.source_keys + _chain_sentence(index, sentence)
        return index._replace(
            source_keys=source_keys, target_keys=self.target_keys + _count_sentence(index, sentence, 1)
        )

    def forgetting(self, sentence: int, sentences: int) -> "PhraseIndex":
        ranks = self.sentences["rank"][sentence:sentences]
        ranks[0] = 0
        ranks[ranks > 0] -= 1
        _count_sentence(self, sentence, -1)
        return self._replace(living=self.living - 1)

    def pair(self, sentence: int) -> Bitext:
        this, following = self.sentences[sentence : sentence + 2]
        sides = (self.source, "source_at"), (self.tokens, "target_at"), (self.links, "links_at")
        return Bitext(
            *(
                Ragged(values[this[at] : following[at]], offsets([following[at] - this[at]]))
                for values, at in sides
            )
        )


@hot
def _add_corrections(text: Bitext, corrections: Array, found: Array, used: int) -> int:
    """Add each correction as an instance, and again under a key that marks it."""
    for n in range(2 * len(corrections)):
        start, end, first, stop = corrections[n // 2]
        instance, key = found[used + n], 0
        for word in text.source.values[start:end]:
            key = extend(key, word)
        instance["source_key"] = extend(key, CORRECTED) if n % 2 else key
        instance["target_key"] = 1 if n % 2 else target_key(text.target.values[first:stop])
        instance["target_at"], instance["target_length"] = first, stop - first
        instance["source_start"], instance["source_length"] = start, end - start
        instance["linked"], instance["orientation"] = (1 << (end - start)) - 1, MONOTONE
    return used + 2 * len(corrections)


@hot
def _chain_sentence(index: PhraseIndex, sentence: int) -> int:
    """Put the last sentence's instances and tokens at the heads of their chains. Returns the new heads."""
    this, following, fresh = index.sentences[sentence], index.sentences[sentence + 1], 0
    for at in range(this["instances_at"], following["instances_at"]):
        instance = index.instances[at]
        head = index.heads[slot(index.heads, instance["source_key"])]
        fresh += head["key"] == 0
        instance["previous"], instance["sentence"] = head["first"], sentence
        instance["target_at"] += this["target_at"]
        head["key"], head["first"] = instance["source_key"], at
    for at in range(this["target_at"], following["target_at"]):
        word = index.tokens[at]["word"]
        index.places[at]["sentence"], index.places[at]["previous"] = sentence, index.latest[word]
        index.latest[word] = at
    return fresh


@hot
def _count_sentence(index: PhraseIndex, sentence: int, amount: int) -> int:
    fresh = 0
    for at in range(index.sentences[sentence]["instances_at"], index.sentences[sentence + 1]["instances_at"]):
        instance = index.instances[at]
        index.heads[slot(index.heads, instance["source_key"])]["count"] += amount
        fresh += add(index.target_counts, instance["target_key"], amount)
    return fresh
