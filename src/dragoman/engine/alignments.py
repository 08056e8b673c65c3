"""A corpus's word alignments: one for each of a recipe's aligners and ways of splitting the source.

Phrases are counted in all of them at once, by laying the aligned copies of the corpus end to end.
"""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from dragoman.alignment.growing import GENEROUS, PRECISE
from dragoman.alignment.ibm import training as ibm
from dragoman.alignment.linking import link
from dragoman.alignment.symmetrise import Heuristic
from dragoman.alignment.words import train_aligner
from dragoman.engine.characters import for_backoff, split_links, split_words
from dragoman.engine.corpus import Text, usable
from dragoman.engine.recipe import Recipe
from dragoman.engine.sources import read_sources, segmentation
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.threads import ALONE, Crew
from dragoman.progress import Progress, silent
from dragoman.text.languages import Language
from dragoman.tuning.risk import load_optimiser

_PLENTY = 800_000  # source words, past which one precise alignment is enough
_FOR_JUMPS = 5000  # pairs


class Aligned(NamedTuple):
    """A word-aligned corpus."""

    source: Text
    target: Text
    links: Ragged
    jumps: Array  # of the default aligner, which aligns the edits whatever the recipe
    others: tuple[tuple[Text, Ragged], ...] = ()  # more alignments of the same pairs, each with its source

    def take(self, rows: Array) -> "Aligned":
        others = tuple((source.take(rows), links.take(rows)) for source, links in self.others)
        return Aligned(
            self.source.take(rows), self.target.take(rows), self.links.take(rows), self.jumps, others
        )

    def summed(self) -> "Aligned":
        """One copy of the corpus for each alignment."""
        if not self.others:
            return self
        sources, links = zip((self.source, self.links), *self.others, strict=True)
        target = self.target._replace(sentences=Ragged.joined([self.target.sentences] * len(links)))
        return Aligned(_joined(sources), target, Ragged.joined(links), self.jumps)


def _joined(texts: Sequence[Text]) -> Text:
    firsts = np.cumsum([0, *(len(text.pieces) for text in texts)]).tolist()
    return Text(
        Ragged.joined(
            Ragged(text.sentences.values + first, text.sentences.starts)
            for text, first in zip(texts, firsts, strict=False)
        ),
        [piece for text in texts for piece in text.pieces],
        np.concatenate([text.traits for text in texts]),
    )


def align_corpus(
    pairs: Sequence[tuple[str, str]],
    source: Language,
    target: Language,
    recipe: Recipe,
    crew: Crew = ALONE,
    progress: Progress = silent,
) -> tuple[Aligned, Array]:
    """The pairs that can be learned from, aligned, and their numbers.

    The alignments come in the order of the recipe's aligners, first for the units that the decoder reads.
    """
    units = segmentation(recipe, source)
    f = read_sources([pair[0] for pair in pairs], source, recipe, units == "characters", progress)
    e = Text.read([pair[1] for pair in pairs], target, progress=progress)
    twice = units in ("both", "backoff")
    rows = usable(split_words(f, source)[0] if twice else f, e)
    f, e = f.take(rows), e.take(rows)
    if recipe.tuning_rounds:
        crew.start(load_optimiser)  # now, as the aligner's first count leaves the other threads idle
    links, jumps = _align(f, e, recipe, crew, progress)
    found = [(f, each) for each in links]
    if twice:
        characters, positions = split_words(f, source)
        character_links, character_jumps = _align(characters, e, recipe, crew, progress)
        if units == "both":
            character_links += [split_links(each, f.sentences, positions) for each in links]
            found, jumps = [(characters, each) for each in character_links], character_jumps
        else:
            characters = for_backoff(characters)
            found += [(characters, each) for each in character_links]
    return Aligned(found[0][0], e, found[0][1], jumps, tuple(found[1:])), rows


def _align(f: Text, e: Text, recipe: Recipe, crew: Crew, progress: Progress) -> tuple[list[Ragged], Array]:
    others = [name for name in recipe.aligners if name != "agreement"]
    if "agreement" in recipe.aligners:
        # Which cut suits a corpus depends on the corpus, and their sum does as well as the better one.
        is_summed = not others and len(f.sentences.values) < _PLENTY
        jumps, agreed = train_aligner(
            f.side, e.side, [GENEROUS, PRECISE] if is_summed else [PRECISE], crew, progress
        )
    else:
        few = np.arange(0, f.sentences.rows, f.sentences.rows // _FOR_JUMPS + 1)
        jumps, agreed = train_aligner(f.take(few).side, e.take(few).side, [PRECISE], crew)

    def run(name: str) -> Ragged:
        words = _words(f), _words(e)
        if name == "linking":
            return link(*words)
        return ibm.align(*words, cast(ibm.Model, name), cast(Heuristic, recipe.symmetrisation))

    links, results = {"agreement": agreed}, crew.map(run, others)
    for done, name in enumerate(others):
        progress("Aligning words by the recipe", done, len(others))
        links[name] = [next(results)]
        progress("Aligning words by the recipe", done + 1, len(others))
    return [each for name in recipe.aligners for each in links[name]], jumps


def _words(text: Text) -> Ragged:
    ids: dict[str, int] = {}
    return text.words(lambda key: ids.setdefault(key, len(ids)))
