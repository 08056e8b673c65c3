"""What follows a translation's typed beginning: the evidence for each word that could come next."""

import numpy as np

from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array
from dragoman.search import features as f
from dragoman.search.inputs import Fluency, Phrases, Sentence
from dragoman.search.moves import score_fluency
from dragoman.search.options import Options, fill_streams_of
from dragoman.search.scoring import score_words

# The columns of `weigh_options`.
NEXT, CONTINUES, LATER, ANYWHERE = range(4)


@hot
def advance(
    models: Phrases, fluency: Fluency, sentence: Sentence, words: Array, states: Array, values: Array
) -> None:
    """Move the LM states past the typed words."""
    fill_streams_of(models, sentence.words, words)
    score_fluency(fluency, words, False, states, states, values)


@hot
def score_candidates(
    models: Phrases,
    fluency: Fluency,
    sentence: Sentence,
    candidates: Array,
    states: Array,
    scratch: Array,
    values: Array,
) -> None:
    """Write the features of each candidate, as the next word, to its row of `values`."""
    fill_streams_of(models, sentence.words, candidates)
    for n in range(len(candidates)):
        score_words(models, sentence.words[:0], 0, candidates[n : n + 1], values[n])
        score_fluency(fluency, candidates[n : n + 1], False, states, scratch, values[n])


@hot
def weigh_options(
    options: Options, length: int, typed: Array, open_shares: Array, nearness: Array, masses: Array
) -> None:
    """Give each word of each option its mass: as the first word of the next phrase, as the rest of a
    phrase that has been begun, as part of any open phrase, and as part of any phrase at all.

    `open_shares` says how untranslated each source word is, and `nearness` how likely it is to be next.
    """
    for start in range(length):
        is_open = 1.0
        for size in range(1, length - start + 1):
            is_open *= open_shares[start + size - 1]
            ranked = options.ranked[options.spans[start, size, 0] : options.spans[start, size, 1]]
            total = 0.0
            for n in ranked:
                total += _odds(options, n, ranked[0])
            for n in ranked:
                option = options.records[n]
                words = options.words[option["first"] : option["first"] + option["length"]]
                # A span that has been seen once or twice may be an accident of alignment.
                share = _odds(options, n, ranked[0]) / total * (1 - options.values[n, f.RARE_SOURCE] / size)
                for k in range(len(words)):
                    mass = masses[option["first"] + k]
                    own = open_shares[words[k]["anchor"]] if words[k]["anchor"] >= 0 else is_open
                    mass[ANYWHERE], mass[LATER] = share, share * own
                    if k == 0:
                        mass[NEXT] = share * is_open ** (1 / size) * nearness[start]
                    elif k <= len(typed):
                        same = 0
                        while same < k and words[same]["literal"] == typed[len(typed) - k + same]["literal"]:
                            same += 1
                        if same == k:
                            mass[CONTINUES] = share * k * (0.2 + own)


@hot
def _odds(options: Options, option: int, best: int) -> float:
    return np.exp(0.4 * (options.records[option]["estimate"] - options.records[best]["estimate"]))  # type: ignore[no-any-return]
