"""Training a base and tuning its weights."""

import dataclasses
import functools
from collections.abc import Sequence

import numpy as np

from dragoman.alignment.lexicon import LITERAL
from dragoman.engine.alignments import align_corpus
from dragoman.engine.base import Base
from dragoman.engine.building import build
from dragoman.engine.corpus import Text, fingerprints
from dragoman.engine.live import Live
from dragoman.engine.reading import read_part, read_source
from dragoman.engine.recipe import Recipe
from dragoman.engine.searching import Decoders, limits_of
from dragoman.engine.second_pass import tune_second_pass
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.threads import ALONE, Crew
from dragoman.progress import Progress, silent
from dragoman.search import features
from dragoman.search.inputs import LONGEST
from dragoman.text.languages import Language
from dragoman.text.transcripts import unpack
from dragoman.tuning.lists import Lists, Scored
from dragoman.tuning.mert import mert
from dragoman.tuning.risk import minimise_risk

# Sources with their references. A source is a sentence, or an utterance's transcripts, packed.
Tuning = Sequence[tuple[str, Sequence[str]]]

_HELD_OUT_WORDS = 10_000
_TUNED_WORDS = 2_000_000  # a larger corpus is tuned on a model of part of it
_HELD_OUT_SHARE = 0.1
_FEWEST_PAIRS = 50  # tuning on fewer does worse than not tuning
_MERT_LIST = 100
_CAUTION, _STEPS, _LENGTH = 10.0, 25, 1.05


def train(
    pairs: Sequence[tuple[str, str]],
    source: Language,
    target: Language,
    tuning: Tuning | None,
    recipe: Recipe,
    crew: Crew = ALONE,
    progress: Progress = silent,
) -> Base:
    """Without `tuning`, the last pairs are held out to tune on, and learned afterwards."""
    corpus, numbers = align_corpus(pairs, source, target, recipe, crew, progress)
    rest = None
    if tuning is None and recipe.tuning_rounds:
        held = _hold_out(corpus.source)
        if len(held) >= _FEWEST_PAIRS:
            tuning = [(pairs[number][0], [pairs[number][1]]) for number in numbers[held].tolist()]
            others = np.setdiff1d(np.arange(len(numbers)), held)
            rest = corpus.take(others[:: 1 + len(corpus.source.sentences.values) // _TUNED_WORDS])
    if rest is None:
        return tune(build(corpus, source, target, recipe, None, crew, progress), tuning or (), crew, progress)
    base = build(rest, source, target, recipe, None, crew, progress)
    # The whole corpus's model needs no weights. If memory allows, it is built during the tuning.
    is_early = crew.jobs > 1 and len(corpus.source.sentences.values) < _TUNED_WORDS
    arguments = corpus, source, target, recipe, _slim(base), crew
    whole = crew.start(build, *arguments) if is_early else functools.partial(build, *arguments, progress)
    base = _slim(tune(base, tuning or (), crew, progress))
    progress("Counting phrases", 0, 1)
    parts = whole().parts
    extras = parts.extras._replace(corrections=base.parts.extras.corrections)
    return dataclasses.replace(base, parts=parts._replace(weights=base.parts.weights, extras=extras))


def _slim(base: Base) -> Base:
    """The base without its large parts."""
    return dataclasses.replace(base, parts=base.parts._replace(table=None, lms=None, lexicon=None))  # type: ignore[arg-type]


def _hold_out(source: Text) -> Array:
    """The last pairs whose source is found nowhere else."""
    _, rows, counts = np.unique(fingerprints(source), return_index=True, return_counts=True)
    lengths = source.sentences.lengths
    rows = np.sort(rows[(counts == 1) & (lengths[rows] <= LONGEST)])[::-1][
        : int(_HELD_OUT_SHARE * len(lengths))
    ]
    return np.sort(rows[np.cumsum(lengths[rows]) <= _HELD_OUT_WORDS])


def tunable(recipe: Recipe) -> Array:
    return features.TUNABLE & np.array([name not in recipe.without for name in features.NAMES])  # type: ignore[no-any-return]


def literals(text: Text) -> Ragged:
    """References, in the form of the decoder's translations."""
    return text.sentences.mapped(text.traits[:, LITERAL])


def tune(base: Base, tuning: Tuning, crew: Crew = ALONE, progress: Progress = silent) -> Base:
    """Decode, optimise on all that has been decoded so far, and repeat."""
    recipe, live, decoders = base.recipe, Live(base), Decoders()
    utterances = [
        (unpack(source), literals(Text.read(references, base.target)))
        for source, references in tuning
        if references
    ]
    sentences = [
        (read_part(tokens, 0, len(tokens), (), live), references)
        for transcripts, references in utterances
        if 0 < len(tokens := read_source(transcripts[0].text, live)) <= LONGEST
    ]
    models, limits, by_mert = live.models, limits_of(recipe, fast=False), recipe.tuner == "mert"

    def decode(number: int) -> Scored:
        part, references = sentences[number]
        with decoders.search(lambda: [part], models, limits) as search:
            return search.scored(references, _MERT_LIST * by_mert)

    gathered: list[list[Scored]] = [[] for _ in sentences]
    for turn in range(recipe.tuning_rounds if sentences else 0):
        for number, scored in enumerate(crew.map(decode, range(len(sentences)))):
            gathered[number] = [*gathered[number], scored] if by_mert else [scored]
            progress("Tuning", turn * len(sentences) + number + 1, recipe.tuning_rounds * len(sentences))
        lists = Lists.of([Scored(*map(np.concatenate, zip(*rounds, strict=True))) for rounds in gathered])
        if by_mert:
            weights = mert(lists, models.weights, tunable(recipe))
        else:
            weights = minimise_risk(lists, models.weights, tunable(recipe), _CAUTION, _STEPS, _LENGTH)
        models = models._replace(weights=weights)
    base = dataclasses.replace(base, parts=base.parts._replace(weights=models.weights))
    return tune_second_pass(base, utterances, tunable(recipe), crew, progress)
