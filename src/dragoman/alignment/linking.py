"""Competitive linking (Melamed 2000): the most strongly associated free words are linked first."""

import numpy as np

from dragoman.alignment.cooccurrence import LONGEST, Bitext, index_pairs, links_of, shape
from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array, Ragged

# Repeated words tie. Of those, the link nearer the diagonal wins.
_OFF_DIAGONAL = 1e-6


def link(source: Ragged, target: Ragged) -> Ragged:
    """One-to-one links, by χ². Words that meet no more often than chance are never linked."""
    text = index_pairs(source, target)
    alignment = np.zeros(len(text.f.values), np.int32)
    _compete(text, chi_squared(text), alignment, np.zeros((LONGEST, LONGEST + 1)))
    return links_of(text, alignment, e_first=True)


def chi_squared(text: Bitext) -> Array:
    """Each word pair's χ² over the sentence pairs, or 0 if the words avoid each other."""
    both = np.zeros(len(text.e_of))
    _count_sentences(text.cells, both, np.full(len(both), -1, np.int32))
    sentences = np.count_nonzero(text.e.lengths)
    with_e = np.append(sentences, _sentence_frequencies(text.e))[text.e_of]
    with_f = _sentence_frequencies(text.f)[text.f_of]
    excess = np.maximum(sentences * both - with_e * with_f, 0)
    spread = with_e * (sentences - with_e) * with_f * (sentences - with_f)
    return sentences * excess**2 / np.maximum(spread, 1)  # type: ignore[no-any-return]


def _sentence_frequencies(corpus: Ragged) -> Array:
    rows = np.repeat(np.arange(corpus.rows), corpus.lengths)
    return np.bincount(np.unique(rows << 32 | corpus.values) & 0xFFFFFFFF).astype(np.float64)


@hot
def _count_sentences(cells: Ragged, counts: Array, last_row: Array) -> None:
    for row in range(len(cells.starts) - 1):
        for at in range(cells.starts[row], cells.starts[row + 1]):
            cell = cells.values[at]
            counts[cell] += last_row[cell] != row
            last_row[cell] = row


@hot
def _compete(text: Bitext, association: Array, alignment: Array, scores: Array) -> None:
    for row in range(len(text.e.starts) - 1):
        height, width, first = shape(text, row)
        for j in range(width):
            for i in range(1, height + 1):
                distance = abs((i - 0.5) / height - (j + 0.5) / width)
                cell = text.cells.values[first + j * (height + 1) + i]
                scores[j, i] = association[cell] * (1 - _OFF_DIAGONAL * distance)
        linked = alignment[text.f.starts[row] :]
        for _ in range(min(height, width)):
            best, best_i, best_j = 0.0, 0, 0
            for j in range(width):
                if not linked[j]:
                    for i in range(1, height + 1):
                        if scores[j, i] > best:
                            best, best_i, best_j = scores[j, i], i, j
            if not best_i:
                break
            linked[best_j] = best_i
            for j in range(width):
                scores[j, best_i] = 0
