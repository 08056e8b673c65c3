"""The features that depend on a phrase pair alone."""

import numpy as np

from dragoman.kernels.jit import f32, inline
from dragoman.kernels.ragged import Array
from dragoman.kernels.tables import extend, lookup, slot
from dragoman.phrases.extraction import IS_BRACKET, IS_SYMBOL, NUMBER_WORD, ORIENTATIONS
from dragoman.search import features as f
from dragoman.search.candidates import ALIKE, IN_CONTEXT, IN_SIMILAR, JUST_NOW, LATELY, MOST, Candidates
from dragoman.search.inputs import BRACKET, CONTENT, SYMBOL, Phrases, class_of

USUAL_ORIENTATIONS = (0.62, 0.1, 0.18, 0.1)
_DISCOUNT, _UNSEEN = 0.6, 0.5  # counts taken from each pair, and added to each total
_UNSEEN_CLASSES = -8.0


@inline
def score_counts(
    models: Phrases,
    found: Candidates,
    n: int,
    source_length: int,
    in_base: int,
    in_project: int,
    values: Array,
) -> None:
    """From how often candidate `n`, and its source phrase, were seen."""
    record, sums = found.records[n], found.records[MOST]
    count = target_count = 0.0
    if record["entry"] >= 0:
        entry = models.table.entries[record["entry"]]
        count, target_count = entry["count"], entry["target_count"]
    own = own_target = 0.0
    if models.index.living > 0:
        own_target = lookup(models.index.target_counts, found.keys[n])
    if in_project > 0:
        own = min(record["weights"][ALIKE] * in_project / sums["weights"][ALIKE], own_target)
    kept = max(count + own - _DISCOUNT, 0.05)
    forward = kept / (in_base + in_project + _UNSEEN)
    backward = kept / (target_count + own_target + _UNSEEN + (record["entry"] < 0))
    values[f.FORWARD_PHRASE], values[f.BACKWARD_PHRASE] = np.log(forward), np.log(backward)
    values[f.SINGLETON] = count + own < 1.5
    values[f.RARE_SOURCE] = source_length / (in_base + in_project + 1)
    values[f.PREFERRED] = record["given"] >= 0
    values[f.ONLY_PREFERRED] = count + own == 0
    if own_target > 0:
        values[f.PROJECT_BACKWARD] = _refined(backward, own, own_target, 3.0)
    if in_project > 0:
        values[f.IN_PROJECT] = source_length * (own > 0)
        values[f.ONLY_PROJECT] = own > 0 and count == 0
        seen, among = record["weights"], sums["weights"]
        values[f.PROJECT_PHRASE] = _refined(forward, seen[ALIKE], among[ALIKE], 3.0)
        forward *= np.exp(values[f.PROJECT_PHRASE])
        values[f.LATELY] = _refined(forward, seen[LATELY], among[LATELY], 0.5)
        values[f.JUST_NOW] = _refined(forward, seen[JUST_NOW], among[JUST_NOW], 0.5)
        values[f.IN_CONTEXT] = _refined(forward, seen[IN_CONTEXT], among[IN_CONTEXT], 1.0)
        values[f.IN_SIMILAR] = _refined(forward, seen[IN_SIMILAR], among[IN_SIMILAR], 1.0)


@inline
def _refined(prior: float, count: float, total: float, strength: float) -> float:
    """The log of how much new counts change an estimate that is worth `strength` counts."""
    return np.log(f32((count / prior + strength) / (total + strength)))  # type: ignore[no-any-return]


@inline
def score_words(models: Phrases, source: Array, linked: int, target: Array, values: Array) -> None:
    """From the pair's words."""
    index = models.index
    values[f.PHRASES], values[f.WORDS], values[f.DELETION] = 1.0, len(target), len(target) == 0
    for i in range(len(source)):
        flags = source[i]["flags"]
        if flags & SYMBOL:
            values[f.UNBALANCED if flags & BRACKET else f.MARKS] += source[i]["word"] != NUMBER_WORD
        elif not linked >> i & 1:
            values[f.DROPPED_CONTENT if flags & CONTENT else f.DROPPED] += 1
    for j in range(len(target)):
        word = target[j]["word"]
        if target[j]["flags"] & IS_SYMBOL:
            values[f.UNBALANCED if target[j]["flags"] & IS_BRACKET else f.MARKS] -= 1
        values[f.INSERTED] += target[j]["anchor"] < 0
        values[f.LETTERS] += models.letters[word] / 4 - 1
        place = index.latest[word] if word < len(index.latest) else 0
        while place != 0 and index.sentences[index.places[place]["sentence"]]["rank"] == 0:
            place = index.places[place]["previous"]
        if place != 0:
            age = f32(index.living - index.sentences[index.places[place]["sentence"]]["rank"])
            values[f.WORDS_LATELY] += 1 / (1 + age / 60) - 1
            values[f.WORDS_JUST_NOW] += 1 / (1 + age / 4)
        elif index.living > 0:
            values[f.WORDS_LATELY] -= 1
    values[f.UNBALANCED], values[f.MARKS] = abs(values[f.UNBALANCED]), abs(values[f.MARKS])

    if len(models.class_pairs) > 8:
        source_key = target_key = 0
        for i in range(len(source)):
            source_key = extend(source_key, class_of(models.source, source[i]["word"]))
        for j in range(len(target)):
            target_key = extend(target_key, target[j]["class"])
        known = models.class_pairs[slot(models.class_pairs, extend(source_key, target_key))]
        values[f.CLASS_PHRASE] = known["value"] if known["key"] != 0 else _UNSEEN_CLASSES


@inline
def score_orientations(counts: Array, scores: Array) -> None:
    total = f32(1.0)
    for orientation in range(ORIENTATIONS):
        total += counts[orientation]
    for orientation in range(ORIENTATIONS):
        scores[orientation] = np.log(f32((counts[orientation] + USUAL_ORIENTATIONS[orientation]) / total))
