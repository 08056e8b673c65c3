"""The chance that a translator keeps a phrase's words: a logistic model of the phrase's own features.

`python -m benchmarks.confidence` fits it on the first half of the Dari document, and tests it on the second.
"""

import numpy as np

from dragoman.engine.drafts import DOUBTFUL
from dragoman.kernels.ragged import Array
from dragoman.search import features as f

_BIAS = 2.37
_SLOPES = {
    "p(e|f)": 0.62,
    "p(f|e)": 0.11,
    "lex(e|f)": 0.25,
    "lex(f|e)": -0.02,
    "words": -0.06,
    "letters": 0.18,
    "rare source": -0.11,
    "inserted words": -0.47,
    "dropped words": 0.3,
    "dropped content words": 0.35,
    "related word": -0.7,
    "copied word": -2.7,
    "copied name": 0.08,
    "transliterated": -2.36,
    "project p(e|f)": 0.47,
    "p(e|f) lately": 0.25,
    "p(e|f) in context": 0.25,
    "p(e|f) in similar sentences": 0.34,
    "words used just now": 0.32,
    "word LM": 0.16,
    "project word LM": 0.17,
}
_VECTOR = np.array([_SLOPES.get(name, 0.0) for name in f.NAMES], np.float32)
_GUESSES = np.isin(np.arange(f.COUNT), [f.COPIED_WORD, f.COPIED_NAME, f.TRANSLITERATED, f.RELATIVE]).astype(
    np.float32
)


def evidence(values: Array) -> Array:
    """Options' features, for each of their words."""
    return values / np.sqrt(np.maximum(values[:, f.WORDS, None], 1))


def confidences(values: Array) -> list[float]:
    """A guess at an unknown word is always doubtful."""
    # A matrix product would round differently for different numbers of rows.
    chances = 0.5 + 0.5 * np.tanh(((evidence(values) * _VECTOR).sum(axis=1) + _BIAS) / 2)
    return np.minimum(chances, np.where(values @ _GUESSES > 0, 0.9 * DOUBTFUL, 1.0)).tolist()  # type: ignore[no-any-return]
