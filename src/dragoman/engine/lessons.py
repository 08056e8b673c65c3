"""The bytes of a `Lesson`. They come from a file that anyone may have written, so reading checks them."""

import numpy as np

from dragoman.engine.base import VERSION
from dragoman.engine.drafts import Lesson
from dragoman.errors import DamagedModelError
from dragoman.kernels.ragged import Array
from dragoman.phrases.extraction import LONGEST_PHRASE
from dragoman.search import features
from dragoman.search.bleu import STATISTICS
from dragoman.tuning.lists import Scored

NOTHING = Lesson(VERSION, b"", b"", b"")
_COLUMNS = features.COUNT + STATISTICS + 1


def write_alignment(links: Array, corrections: list[tuple[int, int, int, int]]) -> bytes:
    """The number of corrections; the source and target span of each; then each link. All are bytes."""
    return bytes([len(corrections), *(place for spans in corrections for place in spans)]) + (
        np.stack([links >> 16, links & 0xFFFF], axis=1).astype(np.uint8).tobytes()
    )


def read_alignment(lesson: Lesson, sources: int, targets: int) -> tuple[Array, Array]:
    """The links, and the corrections."""
    data = np.frombuffer(lesson.alignment, np.uint8).astype(np.int32)
    split = 1 + 4 * int(data[0]) if len(data) else 1
    _check(lesson.version == VERSION and split <= len(data) and len(data) % 2 == 1)
    corrections, links = data[1:split].reshape(-1, 4), data[split:].reshape(-1, 2)
    _check(bool((links < (sources, targets)).all()))
    for start, end, first, stop in corrections.tolist():
        _check(
            start < end <= min(sources, start + LONGEST_PHRASE)
            and first < stop <= min(targets, first + LONGEST_PHRASE)
        )
    return links[:, 0] << 16 | links[:, 1], corrections


def write_evidence(scored: Scored) -> bytes:
    """Half precision is enough for the features' differences from the first alternative."""
    columns = [scored.features - scored.features[0], scored.statistics, scored.bias[:, None] - scored.bias[0]]
    return np.hstack(columns).astype("<f2").tobytes()


def read_evidence(data: bytes) -> Scored:
    _check(len(data) % (2 * _COLUMNS) == 0)
    rows = np.frombuffer(data, "<f2").reshape(-1, _COLUMNS).astype(np.float32)
    _check(bool(np.isfinite(rows).all()))
    return Scored(rows[:, : features.COUNT], rows[:, features.COUNT : -1], rows[:, -1])


def write_weights(weights: Array) -> bytes:
    return weights.astype("<f4").tobytes()


def read_weights(data: bytes) -> Array:
    _check(len(data) == 4 * features.COUNT)
    weights = np.frombuffer(data, "<f4").astype(np.float32)
    _check(bool((np.abs(weights) < 1e4).all()))
    return weights


def _check(sound: bool) -> None:
    if not sound:
        raise DamagedModelError("An edit's stored alignment or weights are damaged or of another version.")
