"""BLEU's sufficient statistics, on rows of word ids. They guide tuning and the consensus.

Reported scores are sacreBLEU's.
"""

import numpy as np

from dragoman.kernels.jit import hot, inline, kernel
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.tables import extend, slot

ORDERS = 4
# Columns: matched n-grams by order, all n-grams by order, the nearest reference length.
MATCHED, PROPOSED, REFERENCE = 0, ORDERS, 2 * ORDERS
STATISTICS = 2 * ORDERS + 1

_OWN_ODDS = 0.1
_NGRAM = np.dtype([("key", np.int64), ("allowed", np.float32), ("used", np.int32), ("row", np.int32)])


@kernel
def statistics(texts: Ragged, references: Ragged) -> Array:
    """[text, statistic], against one or more references."""
    rows = _matched(texts, references, np.zeros(0, np.float32), 2 * ORDERS * len(references.values))
    for n in range(len(rows)):
        length, least = texts.starts[n + 1] - texts.starts[n], np.inf
        for r in range(len(references.starts) - 1):
            other = references.starts[r + 1] - references.starts[r]
            distance = abs(other - length + 0.25)  # of two that are equally near, the shorter
            if distance < least:
                rows[n, REFERENCE], least = other, distance
    return rows


@kernel
def expected_statistics(texts: Ragged, shares: Array) -> Array:
    """Each text's statistics against the mean of them all (DeNero et al. 2009)."""
    rows = _matched(texts, texts, shares, ORDERS * (len(texts.values) + 128))
    length = 0.0
    for n in range(len(rows)):
        length += shares[n] * (texts.starts[n + 1] - texts.starts[n])
    for n in range(len(rows)):
        rows[n, REFERENCE] = length
    return rows


@hot
def log_bleu(totals: Array) -> float:
    """For summed statistics. A little smoothing keeps it finite."""
    precision = 1.0
    for order in range(ORDERS):
        precision *= (totals[MATCHED + order] + 0.1) / (totals[PROPOSED + order] + 0.1)
    return np.log(precision) / ORDERS + min(1 - totals[REFERENCE] / (totals[PROPOSED] + 1e-9), 0.0)  # type: ignore[no-any-return]


@kernel
def consensus(texts: Ragged, shares: Array) -> int:
    """The text with the highest BLEU against them all: the minimum Bayes risk choice."""
    rows, mean = expected_statistics(texts, shares), np.zeros(STATISTICS, np.float32)
    for n in range(len(rows)):
        for k in range(STATISTICS):
            mean[k] += shares[n] * rows[n, k]
    best, best_merit = 0, -np.inf
    for n in range(len(rows)):
        for k in range(STATISTICS):
            rows[n, k] += mean[k]
        # In a short sentence BLEU has few n-grams to go by, and a text's own odds must decide.
        merit = log_bleu(rows[n]) + _OWN_ODDS * np.log(shares[n] + 1e-9)
        if merit > best_merit:
            best, best_merit = n, merit
    return best


@kernel
def _matched(texts: Ragged, references: Ragged, shares: Array, slots: int) -> Array:
    table, rows = np.zeros(slots + 8, _NGRAM), np.zeros((len(texts.starts) - 1, STATISTICS), np.float32)
    _allow(references, shares, table)
    _match(texts, table, rows)
    return rows


@inline
def _use(ngram: Array, row: int) -> int:
    """Count an n-gram in a row, and return how often the row has had it."""
    if ngram["row"] != row:
        ngram["row"], ngram["used"] = row, 0
    ngram["used"] += 1
    return ngram["used"]  # type: ignore[return-value]


@inline
def _allow(references: Ragged, shares: Array, table: Array) -> None:
    """Note each n-gram's highest count in a reference or, given `shares`, its mean count."""
    free = len(table) - 1
    for n in range(len(references.starts) - 1):
        words = references.values[references.starts[n] : references.starts[n + 1]]
        for start in range(len(words)):
            key = 0
            for end in range(start, min(start + ORDERS, len(words))):
                key = extend(key, words[end])
                ngram = table[slot(table, key)]
                if ngram["key"] == 0 and free > 0:
                    ngram["key"], free = key, free - 1
                if ngram["key"] != 0:
                    used = _use(ngram, -1 - n)
                    ngram["allowed"] = (
                        ngram["allowed"] + shares[n] if len(shares) else max(ngram["allowed"], used)
                    )


@inline
def _match(texts: Ragged, table: Array, rows: Array) -> None:
    for n in range(len(rows)):
        words = texts.values[texts.starts[n] : texts.starts[n + 1]]
        for order in range(ORDERS):
            rows[n, PROPOSED + order] = max(len(words) - order, 0)
        for start in range(len(words)):
            key = 0
            for end in range(start, min(start + ORDERS, len(words))):
                key = extend(key, words[end])
                ngram = table[slot(table, key)]
                if ngram["key"] == 0:
                    break
                rows[n, MATCHED + end - start] += min(
                    max(ngram["allowed"] + 1 - _use(ngram, n + 1), 0.0), 1.0
                )
