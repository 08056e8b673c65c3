"""Translating word classes beside the words: the parallel factored model (Koehn and Hoang 2007).

A word has one class, so the class step can only agree with the word step. It comes down to one more
score for each phrase pair: p(its target's classes | its source's classes).
"""

import numpy as np

from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array
from dragoman.kernels.tables import COUNT, add, extend, lookup, new_table, slot, table_with_room
from dragoman.phrases.extraction import (
    INSTANCE,
    LONGEST_SENTENCE,
    Bitext,
    extract,
    most_instances,
    new_bounds,
)

_PAIR = np.dtype([("key", np.int64), ("source", np.int64), ("value", np.float32)])


def train_class_pairs(text: Bitext, longest: int, source_classes: Array, target_classes: Array) -> Array:
    """A hash table from `extend(key of the source classes, key of the target classes)` to log p."""
    found = np.zeros(most_instances(LONGEST_SENTENCE, longest), INSTANCE)
    keys = np.zeros((len(found), 2), np.int64)
    bounds, sources, pairs, used = new_bounds(), new_table(0, COUNT), new_table(0, _PAIR), 0
    for sentence in range(text.source.rows):
        instances = found[: extract(text, sentence, longest, bounds, found)]
        _class_keys(text, instances, source_classes, target_classes, keys)
        sources, pairs = (table_with_room(table, used + len(instances)) for table in (sources, pairs))
        used += _count(keys[: len(instances)], sources, pairs)
    table = new_table(used, COUNT)
    _divide(pairs, sources, table)
    return table


@hot
def _class_keys(
    text: Bitext, instances: Array, source_classes: Array, target_classes: Array, keys: Array
) -> None:
    for n in range(len(instances)):
        instance = instances[n]
        first = text.source.starts[instance["sentence"]] + instance["source_start"]
        source = target = 0
        for at in range(first, first + instance["source_length"]):
            source = extend(source, source_classes[text.source.values[at]])
        for at in range(instance["target_at"], instance["target_at"] + instance["target_length"]):
            target = extend(target, target_classes[text.target.values[at]["word"]])
        keys[n, 0], keys[n, 1] = source, extend(source, target)


@hot
def _count(keys: Array, sources: Array, pairs: Array) -> int:
    fresh = 0
    for n in range(len(keys)):
        add(sources, keys[n, 0], 1.0)
        fresh += add(pairs, keys[n, 1], 1.0)
        pairs[slot(pairs, keys[n, 1])]["source"] = keys[n, 0]
    return fresh


@hot
def _divide(pairs: Array, sources: Array, table: Array) -> None:
    for n in range(len(pairs)):
        pair = pairs[n]
        if pair["key"] != 0:
            add(table, pair["key"], np.log(pair["value"] / lookup(sources, pair["source"])))
