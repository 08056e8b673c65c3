"""The likeliest sentence among a choice of words at each place (Viterbi), and whole sentences' scores."""

import numpy as np

from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.counts import END
from dragoman.lm.kneser_ney import START_STATE, LanguageModel, log_probability

NOTHING = -1  # a choice that leaves its place empty
_STATES = 64  # kept at one place. Few texts reach so many, so the search is nearly always exact.
_ENTRY = np.dtype([("score", np.float32), ("state", np.int32), ("before", np.int32), ("word", np.int32)])


def choose(model: LanguageModel, choices: Ragged) -> Array:
    """One value from each row, none of which may be empty."""
    chosen = np.empty(choices.rows, np.int32)
    _viterbi(model, choices, np.zeros((choices.rows + 1, _STATES), _ENTRY), chosen)
    return chosen


@hot
def _viterbi(model: LanguageModel, choices: Ragged, trellis: Array, chosen: Array) -> None:
    trellis[0, 0]["state"], width = START_STATE, 1
    for place in range(len(chosen)):
        column, used = trellis[place + 1], 0
        for before in range(width):
            for word in choices.values[choices.starts[place] : choices.starts[place + 1]]:
                score, state = trellis[place, before]["score"], trellis[place, before]["state"]
                if word != NOTHING:
                    step, state = log_probability(model, state, word)
                    score += step
                at = worst = 0
                while at < used and column[at]["state"] != state:
                    worst = at if column[at]["score"] < column[worst]["score"] else worst
                    at += 1
                entry = column[at if at < _STATES else worst]
                if at == used < _STATES:
                    used += 1
                elif entry["score"] >= score:
                    continue
                entry["score"], entry["state"], entry["before"], entry["word"] = score, state, before, word
        width = used
    best, top = 0, -np.inf
    for at in range(width):
        entry = trellis[len(chosen), at]
        total = entry["score"] + log_probability(model, entry["state"], END)[0]
        if total > top:
            best, top = at, total
    for place in range(len(chosen), 0, -1):
        chosen[place - 1], best = trellis[place, best]["word"], trellis[place, best]["before"]


@hot
def score_sentences(model: LanguageModel, sentences: Ragged, scores: Array) -> None:
    for n in range(len(scores)):
        total, state = 0.0, START_STATE
        for word in sentences.values[sentences.starts[n] : sentences.starts[n + 1]]:
            score, state = log_probability(model, state, word)
            total += score
        scores[n] = total + log_probability(model, state, END)[0]
