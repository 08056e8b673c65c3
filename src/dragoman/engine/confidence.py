"""The chance that a translator keeps a phrase's words: a logistic model of the phrase's own features.

`python -m benchmarks.confidence` fits it on the first half of the Dari document, and tests it on the second.
"""

import numpy as np

from dragoman.engine.drafts import DOUBTFUL
from dragoman.kernels.ragged import Array
from dragoman.search import features as f

_BIAS = 1.0
_SLOPES = {"p(e|f)": 0.5}
_VECTOR = np.array([_SLOPES.get(name, 0.0) for name in f.NAMES], np.float32)
_GUESSES = np.isin(np.arange(f.COUNT), [f.COPIED_WORD, f.TRANSLITERATED, f.RELATIVE]).astype(np.float32)


def evidence(values: Array) -> Array:
    """Options' features, for each of their words."""
    return values / np.sqrt(np.maximum(values[:, f.WORDS, None], 1))  # type: ignore[no-any-return]


def confidences(values: Array) -> list[float]:
    """A guess at an unknown word is always doubtful."""
    chances = 0.5 + 0.5 * np.tanh((evidence(values) @ _VECTOR + _BIAS) / 2)
    return np.minimum(chances, np.where(values @ _GUESSES > 0, 0.9 * DOUBTFUL, 1.0)).tolist()  # type: ignore[no-any-return]
