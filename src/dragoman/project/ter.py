"""sacreBLEU's TER with its inner loop compiled. The search for shifts, and so every score, is sacreBLEU's."""

import math
from array import array
from typing import Any

import numpy as np
from sacrebleu.metrics import lib_ter
from sacrebleu.metrics.ter import TER

from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array

_BAND = 25  # Tercom looks only this far from the diagonal
_FAR = 1 << 30
_KEEP, _REPLACE, _DELETE, _INSERT = b" sdi"


class QuickTER(TER):
    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> list[float]:
        references = ref_kwargs["ref_words"]
        edits = min(_edits(hypothesis.split(), reference) for reference in references)
        return [edits, sum(map(len, references)) / len(references)]


def _edits(draft_words: list[str], reference_words: list[str]) -> int:
    if not (draft_words and reference_words):
        return len(draft_words) + len(reference_words)
    ids: dict[str, int] = {}
    draft: Any = array("i", [ids.setdefault(word, len(ids)) for word in draft_words])
    reference: Any = array("i", [ids.setdefault(word, len(ids)) for word in reference_words])
    target = np.frombuffer(reference, np.intc)
    ratio = len(reference) / len(draft)
    band = math.ceil(ratio / 2 + _BAND) if ratio / 2 > _BAND else _BAND
    costs = np.empty((2, len(reference) + 1), np.int32)
    moves = np.empty((len(draft) + 1, len(reference) + 1), np.uint8)
    trace = np.empty(len(draft) + len(reference), np.uint8)

    def distance(words: Any) -> tuple[int, str]:
        cost, start = _align(np.frombuffer(words, np.intc), target, ratio, band, costs, moves, trace)
        return cost, trace[start:].tobytes().decode()

    shifts = tried = 0
    while True:
        gain, shifted, tried = lib_ter._shift(draft, reference, distance, tried)
        if gain <= 0 or tried >= lib_ter._MAX_SHIFT_CANDIDATES:
            return shifts + distance(draft)[0]
        draft, shifts = shifted, shifts + 1


@hot
def _align(
    draft: Array, reference: Array, ratio: float, band: int, costs: Array, moves: Array, trace: Array
) -> tuple[int, int]:
    """The edit distance within a band, and where its moves start in `trace`, which they fill to the end."""
    rows, columns = len(draft), len(reference)
    for column in range(columns + 1):
        costs[0, column] = column
        moves[0, column] = _INSERT
    for row in range(1, rows + 1):
        now, above = row & 1, 1 - (row & 1)
        for column in range(columns + 1):
            costs[now, column] = _FAR
        middle = int(row * ratio)
        stop = columns + 1 if row == rows else min(columns + 1, middle + band)
        for column in range(max(0, middle - band), stop):
            best, move = costs[above, column] + 1, _DELETE
            if column:
                same = draft[row - 1] == reference[column - 1]
                if costs[above, column - 1] + (not same) <= best:
                    best, move = costs[above, column - 1] + (not same), _KEEP if same else _REPLACE
                if costs[now, column - 1] + 1 < best:
                    best, move = costs[now, column - 1] + 1, _INSERT
            costs[now, column] = best
            moves[row, column] = move
    row, column, start = rows, columns, len(trace)
    while row or column:
        start -= 1
        move = trace[start] = moves[row, column]
        row -= move != _INSERT
        column -= move != _DELETE
    return costs[rows & 1, columns], start
