"""Which document translates which, when their names do not say."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from dragoman.alignment.sentences.lexicon import first_guesses
from dragoman.alignment.sentences.sides import Vocabulary, incidence
from dragoman.kernels.ragged import Ragged
from dragoman.text.languages import Language


def match_documents(
    originals: Sequence[str], translations: Sequence[str], source: Language, target: Language
) -> list[tuple[int, int]]:
    """The indexes of texts that are each other's best match in numbers, copied words and loanwords."""
    if not originals or not translations:
        return []
    vocabulary = Vocabulary()
    first, second = vocabulary.encode(originals, source), vocabulary.encode(translations, target)
    links = first_guesses(first.values, second.values, vocabulary).sign()
    likeness = (_weighted(first, links) @ links @ _weighted(second, links.T).T).toarray()
    return [(i, int(j)) for i, j in enumerate(likeness.argmax(axis=1)) if likeness[:, j].argmax() == i]


def _weighted(texts: Ragged, links: sparse.sparray) -> sparse.csr_array:
    """Rows of unit length, over the words that have a link. Words that few texts hold weigh most."""
    matrix = incidence(texts, links.shape[0])
    holders = np.maximum(matrix.sum(axis=0), 1)
    matrix = matrix.multiply(np.log((texts.rows + 1) / holders) * (links.sum(axis=1) > 0))
    return matrix.multiply(1 / np.sqrt(matrix.power(2).sum(axis=1) + 1e-9)[:, None]).tocsr()
