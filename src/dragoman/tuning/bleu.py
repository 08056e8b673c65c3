"""BLEU's sufficient statistics, on rows of word ids. They guide tuning; reported scores are sacreBLEU's."""

import numpy as np

from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.tables import extend, new_table, slot

ORDERS = 4
# Columns: matched n-grams by order, all n-grams by order, the nearest reference length.
MATCHED, PROPOSED, REFERENCE = 0, ORDERS, 2 * ORDERS
STATISTICS = 2 * ORDERS + 1

_NGRAM = np.dtype([("key", np.int64), ("allowed", np.float32), ("used", np.int32), ("row", np.int32)])


def statistics(texts: Ragged, references: Ragged) -> Array:
    """[text, statistic], against one or more references."""
    table = new_table(ORDERS * len(references.values), _NGRAM)
    rows = np.zeros((texts.rows, STATISTICS), np.float32)
    _allow(references, np.zeros(0, np.float32), table)
    _match(texts, table, rows)
    lengths = np.sort(references.lengths)
    rows[:, REFERENCE] = lengths[np.abs(texts.lengths[:, None] - lengths).argmin(axis=1)]
    return rows


def expected_statistics(texts: Ragged, shares: Array) -> Array:
    """Each text's statistics against the mean of them all (DeNero et al. 2009)."""
    table = new_table(ORDERS * len(texts.values) // 2 + 64 * ORDERS, _NGRAM)
    rows = np.zeros((texts.rows, STATISTICS), np.float32)
    _allow(texts, shares, table)
    _match(texts, table, rows)
    rows[:, REFERENCE] = texts.lengths @ shares
    return rows


def log_bleu(totals: Array) -> Array:
    """For summed statistics, along the last axis. A little smoothing keeps it finite."""
    precision = np.log(totals[..., :ORDERS] + 0.1) - np.log(totals[..., ORDERS:REFERENCE] + 0.1)
    brevity = np.minimum(1 - totals[..., REFERENCE] / (totals[..., PROPOSED] + 1e-9), 0)
    return precision.mean(axis=-1) + brevity  # type: ignore[no-any-return]


@inline
def _use(ngram: Array, row: int) -> int:
    """Count an n-gram in a row, and return how often the row has had it."""
    if ngram["row"] != row:
        ngram["row"], ngram["used"] = row, 0
    ngram["used"] += 1
    return ngram["used"]  # type: ignore[return-value]


@hot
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


@hot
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
