"""The second pass: scoring whole translations by models that are too slow or too wide for the search."""

from typing import NamedTuple

import numpy as np

from dragoman.alignment.cooccurrence import index_pairs
from dragoman.alignment.ibm.training import FLOOR, train
from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.tables import COUNT, add, lookup, new_table, pair
from dragoman.lm.choices import score_sentences
from dragoman.lm.kneser_ney import LanguageModel
from dragoman.search.features import RESCORING

_WORD_ORDER, _CLASS_ORDER = 5, 6
_WORTH_KEEPING = 1e-5  # of Model 1's probabilities


class Rescorer(NamedTuple):
    """Each model is None unless the recipe asks for it."""

    word_lm: LanguageModel | None
    class_lm: LanguageModel | None
    model1: Array | None  # hash table: pair(e + 1 or 0 for the empty word, f) -> p(f | e)
    by_length: bool

    @staticmethod
    def train(source: Ragged, target: Ragged, classes: Array, names: tuple[str, ...]) -> "Rescorer":
        words, word_classes, model1, by_length = (name in names for name in RESCORING)
        return Rescorer(
            LanguageModel.train(target, _WORD_ORDER, len(classes)) if words else None,
            LanguageModel.train(target.mapped(classes), _CLASS_ORDER, int(classes.max()) + 1)
            if word_classes
            else None,
            _train_model1(source, target) if model1 else None,
            by_length,
        )

    def features(self, source: Array, targets: Ragged, classes: Array, shares: Array) -> Array:
        """[translation, feature of RESCORING], given each translation's share of the probability."""
        values = np.zeros((len(RESCORING), targets.rows))
        if self.word_lm is not None:
            score_sentences(self.word_lm, targets, values[0])
        if self.class_lm is not None:
            score_sentences(
                self.class_lm, Ragged(classes.take(targets.values, mode="clip"), targets.starts), values[1]
            )
        if self.model1 is not None:
            _score_model1(self.model1, source, targets, values[2])
        if self.by_length:
            values[3] = np.log(np.bincount(targets.lengths, shares)[targets.lengths] + 1e-9)
        return values.T


def _train_model1(source: Ragged, target: Ragged) -> Array:
    text = index_pairs(target, source)
    t, _ = train(text, "ibm1")
    kept = t > _WORTH_KEEPING
    table = new_table(int(kept.sum()), COUNT)
    _fill(table, text.e_of[kept], text.f_of[kept], t[kept])
    return table


@hot
def _fill(table: Array, e: Array, f: Array, t: Array) -> None:
    for n in range(len(t)):
        add(table, pair(e[n], f[n]), t[n])


@hot
def _score_model1(table: Array, source: Array, targets: Ragged, scores: Array) -> None:
    """log of (I + 1)^−J ∏ⱼ Σᵢ p(fⱼ | eᵢ), with i from the empty word to I."""
    for n in range(len(scores)):
        target = targets.values[targets.starts[n] : targets.starts[n + 1]]
        for f in source:
            total = FLOOR + lookup(table, pair(0, f))
            for e in target:
                total += lookup(table, pair(e + 1, f))
            scores[n] += np.log(total / (len(target) + 1))
