"""The base: everything compiled from the baseline corpus. It never changes."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from dragoman.engine.casing import Truecaser
from dragoman.engine.extras import Extras
from dragoman.engine.punctuation import Punctuator
from dragoman.engine.recipe import Recipe
from dragoman.engine.rescoring import Rescorer
from dragoman.engine.style import Style
from dragoman.engine.vocabulary import WordList
from dragoman.kernels import tables
from dragoman.kernels.ragged import Array
from dragoman.kernels.storage import load_tree, save_tree
from dragoman.lm import kneser_ney
from dragoman.lm.kneser_ney import LanguageModel
from dragoman.lm.transliteration import Transliterator
from dragoman.phrases import extraction, table
from dragoman.phrases.table import PhraseTable
from dragoman.text.languages import Language, language

# Of compiled files and of lessons. Raise it when tokens, features or arrays change their meaning.
VERSION = 1


class Parts(NamedTuple):
    source_words: WordList
    target_words: WordList
    source_classes: Array  # one for each word, and the class of new words last
    target_classes: Array
    lexicon: Array
    jumps: Array  # the aligner's
    table: PhraseTable
    class_pairs: Array
    lms: tuple[LanguageModel, LanguageModel, LanguageModel]
    order: Array
    transliterator: Transliterator
    style: Style
    fingerprints: Array  # of the source sentences, sorted
    weights: Array
    extras: Extras


@dataclass(frozen=True, eq=False)
class Base:
    source: Language
    target: Language
    recipe: Recipe
    parts: Parts

    @functools.cached_property
    def source_ids(self) -> dict[str, int]:
        return self.parts.source_words.ids()

    @functools.cached_property
    def target_ids(self) -> dict[str, int]:
        return self.parts.target_words.ids()

    @functools.cached_property
    def spell(self) -> Callable[[str], list[tuple[str, float]]]:
        """The transliterator's spellings. A document's unknown words come again and again."""
        return functools.lru_cache(maxsize=1 << 12)(self.parts.transliterator.spell)

    def save(self, folder: Path) -> None:
        save_tree(folder, VERSION, (self.source.code, self.target.code, self.recipe.to_toml(), self.parts))

    @staticmethod
    def load(folder: Path) -> "Base":
        source, target, recipe, parts = load_tree(
            folder,
            VERSION,
            [
                Parts,
                WordList,
                PhraseTable,
                LanguageModel,
                Transliterator,
                Style,
                Extras,
                Punctuator,
                Rescorer,
                Truecaser,
            ],
            [
                tables.COUNT,
                table.SOURCE_PHRASE,
                table.ENTRY,
                extraction.TOKEN,
                kneser_ney.ARC,
                kneser_ney.STATE,
            ],
        )
        return Base(language(source), language(target), Recipe.from_toml(recipe), parts)
