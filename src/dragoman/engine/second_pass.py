"""Choosing among whole translations: of one sentence, or of all that a recogniser may have heard."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np

from dragoman.engine.base import Base
from dragoman.engine.extras import SPEECH, TEXT
from dragoman.engine.live import Live
from dragoman.engine.reading import read_source
from dragoman.engine.searching import Decoders, Search
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.threads import ALONE, Crew
from dragoman.progress import Progress, silent
from dragoman.search import features
from dragoman.search.bleu import consensus, statistics
from dragoman.search.decoder import Decoder
from dragoman.search.inputs import LONGEST
from dragoman.search.paths import Picks, Translations
from dragoman.text.tokens import Token
from dragoman.text.transcripts import Transcript
from dragoman.tuning.lists import Lists, Scored
from dragoman.tuning.mert import mert
from dragoman.tuning.risk import minimise_risk

_CAUTION, _STEPS = 10.0, 25
_FULL_LISTS = 6  # An utterance's transcripts share this many lists' worth of translations.
# A recogniser is too sure of itself. For the consensus, each transcript's probability is raised to this.
_FLATTENING = 0.4


class Listed(NamedTuple):
    """Translations of one transcript."""

    found: Translations
    texts: Ragged  # as literals
    features: Array  # [translation, feature of SECOND_PASS]
    bias: Array  # as in tuning's lists


def list_translations(search: Search, base: Base, heard: float = 0.0, among: int = 1) -> Listed:
    """`heard` is the recogniser's score for the transcript that was searched, one of `among`."""
    recipe, decoder = base.recipe, search.decoder
    size = -(-recipe.nbest * min(among, _FULL_LISTS) // among)
    if recipe.consensus and recipe.tuner == "risk":
        found = decoder.sample(size, 1.0)
        bias = np.log(found.shares + 1e-20) - (found.scores - found.scores[0])
    else:
        found = decoder.best(size)
        bias = np.zeros(len(found.scores))
    source = search.part.sentence.words["word"].copy()
    values = np.zeros((len(bias), len(features.SECOND_PASS)), np.float32)
    values[:, : features.COUNT] = decoder.features(found.paths)
    if recipe.rescoring:
        rescorer, classes = base.parts.extras.rescorer, base.parts.target_classes
        values[:, features.COUNT : -len(features.OF_TRANSCRIPT)] = rescorer.features(
            source, _words(decoder, found), classes, found.shares
        )
    values[:, -len(features.OF_TRANSCRIPT) :] = heard, heard == 0, len(source), found.scores[0]
    return Listed(found, decoder.texts(found.paths), values, bias)


def _words(decoder: Decoder, found: Translations) -> Ragged:
    picks = decoder.picks(found, range(len(found.scores)))
    return Ragged(picks.words["word"].copy(), picks.ends[:, 1].copy())


def _weights(base: Base, weights: Array, kind: int) -> Array:
    corrections = base.parts.extras.corrections[kind]
    return corrections + np.pad(weights, (0, len(corrections) - len(weights)))  # type: ignore[no-any-return]


def choose(lists: Sequence[Listed], base: Base, weights: Array, kind: int) -> tuple[int, int]:
    """Merge the lists, and return the list and row of the best translation. `weights` are the search's."""
    weights = _weights(base, weights, kind)
    scores = [listed.features @ weights + listed.bias for listed in lists]
    if base.recipe.consensus:
        flattened = [each + (_FLATTENING - 1) * np.logaddexp.reduce(each) for each in scores]
        logs = np.concatenate(flattened, dtype=np.float32)
        shares = np.exp(logs - np.logaddexp.reduce(logs))
        best = consensus(Ragged.joined(listed.texts for listed in lists), shares)
    else:
        best = int(np.concatenate(scores).argmax())
    firsts = np.cumsum([0, *(len(listed.bias) for listed in lists)])
    number = int(np.searchsorted(firsts, best, side="right")) - 1
    return number, best - int(firsts[number])


def rescore(search: Search, base: Base) -> Picks:
    """The one of a search's translations that the rescoring models choose."""
    listed = list_translations(search, base)
    return search.decoder.picks(listed.found, [choose([listed], base, search.models.weights, TEXT)[1]])


def searchable(ranked: Sequence[Transcript], tokens: Mapping[str, Sequence[Token]]) -> list[Transcript]:
    """Which of an utterance's transcripts to merge: none, if the best is empty or too long for one search."""
    kept = [transcript for transcript in ranked if 0 < len(tokens[transcript.text]) <= LONGEST]
    return kept if kept[:1] == [ranked[0]] else []


def list_utterance(
    transcripts: Sequence[Transcript], search_for: Callable[[str], AbstractContextManager[Search]], base: Base
) -> list[Listed]:
    lists = []
    for text, score in transcripts:
        with search_for(text) as search:
            lists.append(list_translations(search, base, score, len(transcripts)))
    return lists


def tune_second_pass(
    base: Base,
    tuning: Sequence[tuple[Sequence[Transcript], Ragged]],
    tunable: Array,
    crew: Crew = ALONE,
    progress: Progress = silent,
) -> Base:
    """Tune on utterances and their references. Text is an utterance with one transcript."""
    recipe, live, decoders = base.recipe, Live(base), Decoders()
    is_speech = any(len(transcripts) > 1 for transcripts, _ in tuning)
    if not recipe.tuning_rounds or not (is_speech or recipe.rescoring):
        return base

    def decode(number: int) -> list[Scored]:
        transcripts, references = tuning[number]
        ranked = transcripts[: recipe.transcripts]
        tokens = {text: read_source(text, live) for text, _ in ranked}

        def search_for(text: str) -> AbstractContextManager[Search]:
            return decoders.draft(text, tokens[text], 0, len(tokens[text]), (), live)

        lists = list_utterance(searchable(ranked, tokens), search_for, base)
        return [Scored(it.features, statistics(it.texts, references), it.bias) for it in lists]

    utterances = []
    for done, scored in enumerate(crew.map(decode, range(len(tuning))), 1):
        utterances += [scored] if scored else []
        progress("Tuning the second pass", done, len(tuning))
    if not utterances:
        return base
    corrections = base.parts.extras.corrections.copy()
    tunable = np.pad(tunable, (0, corrections.shape[1] - len(tunable)), constant_values=True)

    def improve(sentences: Sequence[Scored], kind: int) -> Array:
        lists, old = Lists.of(sentences), _weights(base, base.parts.weights, kind)
        if recipe.tuner == "mert":
            return mert(lists, old, tunable) - old
        return minimise_risk(lists, old, tunable, _CAUTION, _STEPS) - old

    if recipe.rescoring:
        change = improve([scored[0] for scored in utterances], TEXT)
        corrections[TEXT if is_speech else slice(None)] += change
    if is_speech:
        corrections[SPEECH] += improve(
            [Scored(*map(np.concatenate, zip(*scored, strict=True))) for scored in utterances], SPEECH
        )
    extras = base.parts.extras._replace(corrections=corrections)
    return dataclasses.replace(base, parts=base.parts._replace(extras=extras))
