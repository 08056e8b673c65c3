"""What tuning works on: for each sentence, alternative translations with their features and statistics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.kernels.ragged import Array, offsets


class Scored(NamedTuple):
    """One sentence's alternatives."""

    features: Array  # [alternative, feature]
    statistics: Array  # [alternative, statistic]
    # For a sample, the log of each one's share over its odds when it was drawn. For an n-best list, 0.
    bias: Array


class Lists(NamedTuple):
    """The alternatives of many sentences, end to end."""

    features: Array
    statistics: Array
    bias: Array
    starts: Array

    @staticmethod
    def of(sentences: Sequence[Scored]) -> "Lists":
        features, statistics, bias = (
            np.concatenate(column, dtype=np.float32) for column in zip(*sentences, strict=True)
        )
        return Lists(features, statistics, bias, offsets([len(sentence.bias) for sentence in sentences]))
