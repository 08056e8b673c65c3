"""Working out what an edit teaches: its word links, its corrections, and now and then new weights."""

from collections.abc import Sequence
from typing import NamedTuple

from dragoman.alignment.words import align_pair
from dragoman.engine import lessons
from dragoman.engine.base import VERSION
from dragoman.engine.corpus import Text
from dragoman.engine.corrections import find_corrections
from dragoman.engine.drafts import Lesson, Term
from dragoman.engine.live import Live
from dragoman.engine.reading import read_source
from dragoman.engine.recipe import Recipe
from dragoman.engine.searching import Decoders
from dragoman.engine.training import literals, tunable
from dragoman.kernels.ragged import Array
from dragoman.search.inputs import LONGEST
from dragoman.tuning.lists import Lists, Scored
from dragoman.tuning.risk import minimise_risk

_EVERY = 25  # edits between retunes
_LISTS = 500
_CAUTION, _STEPS = 60.0, 5
_LENGTH = 1.1  # the next drafts come out shorter than tuning expects, and a missing word costs most


class Study(NamedTuple):
    """All that needs the models. Retuning does not, so it keeps no writer waiting."""

    lesson: Lesson
    lists: list[Scored]  # empty unless a retune is due
    weights: Array
    recipe: Recipe

    def finish(self) -> Lesson:
        if not self.lists:
            return self.lesson
        tuned = minimise_risk(
            Lists.of(self.lists), self.weights, tunable(self.recipe), _CAUTION, _STEPS, _LENGTH
        )
        return self.lesson._replace(weights=lessons.write_weights(tuned))


def link_pair(source: Text, target: Text, live: Live) -> tuple[Array, Array]:
    return align_pair(live.aligner, *(side.traits[side.sentences.values, :3] for side in (source, target)))


def study(
    text: str, source: Text, target: Text, terms: Sequence[Term], tuning: bool, live: Live, decoders: Decoders
) -> Study:
    """The draft is made, and scored against the edit, before the edit is learned."""
    tokens = read_source(text, live)
    draft: list[tuple[int, int]] = []
    evidence = b""
    if len(tokens) <= LONGEST:
        with decoders.draft(text, tokens, 0, len(tokens), terms, live) as search:
            draft = search.drafts.words[["literal", "anchor"]].tolist()
            # A sentence that the model has seen would teach tuning to trust long phrases blindly.
            if tuning and not live.has_seen(source):
                evidence = lessons.write_evidence(search.scored(literals(target)))
    links, corrections = find_corrections(source, target, draft, *link_pair(source, target, live), live)

    lists = []
    if tuning and (live.index.living + 1) % _EVERY == 0:
        lists = [*live.evidence.values()][-_LISTS:] + ([lessons.read_evidence(evidence)] if evidence else [])
    lesson = Lesson(VERSION, lessons.write_alignment(links, corrections), evidence, b"")
    return Study(lesson, lists, live.models.weights, live.base.recipe)
