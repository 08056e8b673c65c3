"""The project's own phrases: every instance that its edits hold, chained from newest to oldest.

Nothing is summed ahead of time. The decoder weighs a phrase's latest instances by their age and
context, and so forgetting an edit is only a matter of skipping its instances.
"""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array
from dragoman.kernels.tables import add, new_table, slot
from dragoman.phrases.extraction import INSTANCE, TOKEN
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
CORRECTED = 1 << 30  # marks a source word whose translation the edit changed on purpose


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
    living: int  # edits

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
            0,
        )


@hot
def chain_sentence(index: PhraseIndex, sentence: int) -> None:
    """Put the last sentence's instances and tokens at the heads of their chains."""
    this, following = index.sentences[sentence], index.sentences[sentence + 1]
    for at in range(this["instances_at"], following["instances_at"]):
        instance = index.instances[at]
        head = index.heads[slot(index.heads, instance["source_key"])]
        instance["previous"], instance["sentence"] = head["first"], sentence
        instance["target_at"] += this["target_at"]
        head["key"], head["first"] = instance["source_key"], at
    for at in range(this["target_at"], following["target_at"]):
        word = index.tokens[at]["word"]
        index.places[at]["sentence"], index.places[at]["previous"] = sentence, index.latest[word]
        index.latest[word] = at


@hot
def count_sentence(index: PhraseIndex, sentence: int, amount: int) -> None:
    for at in range(index.sentences[sentence]["instances_at"], index.sentences[sentence + 1]["instances_at"]):
        instance = index.instances[at]
        index.heads[slot(index.heads, instance["source_key"])]["count"] += amount
        add(index.target_counts, instance["target_key"], amount)
