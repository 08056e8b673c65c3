"""The models that work before and after the search, where a recipe asks for them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dragoman.engine.casing import Truecaser
from dragoman.engine.corpus import Text
from dragoman.engine.punctuation import Punctuator
from dragoman.engine.recipe import Recipe
from dragoman.engine.rescoring import Rescorer
from dragoman.kernels.ragged import Array, Ragged
from dragoman.search import features

TEXT, SPEECH = 0, 1


class Extras(NamedTuple):
    punctuator: Punctuator | None
    rescorer: Rescorer
    truecaser: Truecaser | None
    # [TEXT or SPEECH, feature]: what the second pass adds to the search's weights, which edits go on changing
    corrections: Array

    @staticmethod
    def train(
        recipe: Recipe,
        source: Ragged,
        source_ids: Mapping[str, int],
        target: Ragged,
        cased: Text,
        classes: Array,
    ) -> "Extras":
        corrections = np.zeros((2, len(features.SECOND_PASS)), np.float32)
        corrections[SPEECH, -len(features.OF_TRANSCRIPT) :] = [*features.OF_TRANSCRIPT.values()]
        return Extras(
            Punctuator.train(source, source_ids) if recipe.punctuation == "restore" else None,
            Rescorer.train(source, target, classes, recipe.rescoring),
            Truecaser.train(cased, recipe.truecaser_order) if recipe.truecaser_order else None,
            corrections,
        )
