"""Lexical weights: how well a phrase pair's words translate each other."""

import numpy as np

from dragoman.alignment.lexicon import SOURCE, TARGET, Lexicon, translation, unlinked
from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array

_FLOOR = 1e-5


@hot
def lexical_weights(
    lexicon: Lexicon, source: Array, linked: int, target: Array, target_signs: Array, best: Array
) -> tuple[float, float]:
    """log lex(target | source) and log lex(source | target).

    `source` holds signs, and `target` TOKEN records. A linked word counts its best counterpart in the
    phrase, and an unlinked one its chance of having none. `best` is scratch, one value a source word.
    """
    best[: len(source)] = _FLOOR
    forward = backward = 1.0
    for j in range(len(target)):
        signs = target_signs[target[j]["word"]]
        if target[j]["anchor"] < 0:
            forward *= unlinked(lexicon, TARGET, signs)
            continue
        likeliest = _FLOOR
        for i in range(len(source)):
            if linked >> i & 1:
                to_target, to_source = translation(lexicon, source[i], signs)
                likeliest, best[i] = max(likeliest, to_target), max(best[i], to_source)
        forward *= likeliest
    for i in range(len(source)):
        backward *= best[i] if linked >> i & 1 else unlinked(lexicon, SOURCE, source[i])
    return np.log(forward), np.log(backward)
