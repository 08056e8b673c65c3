"""The source text in the form that a recipe asks for: as words or characters, with or without punctuation."""

from collections.abc import Sequence

from dragoman.engine.corpus import Text
from dragoman.engine.punctuation import MARKS, without_marks
from dragoman.engine.recipe import Recipe
from dragoman.progress import Progress, silent
from dragoman.text import cjk
from dragoman.text.languages import Language
from dragoman.text.tokens import Token, tokenize


def segmentation(recipe: Recipe, language: Language) -> str:
    return recipe.segmentation if language.code in cjk.LANGUAGES else "words"


def _in_characters(recipe: Recipe, language: Language) -> bool:
    return segmentation(recipe, language) in ("characters", "both")


def read_sources(
    lines: Sequence[str],
    language: Language,
    recipe: Recipe,
    characters: bool | None = None,
    progress: Progress = silent,
) -> Text:
    """Sentences to learn from. By default, they are split as the decoder's input is."""
    text = Text.read(
        lines, language, _in_characters(recipe, language) if characters is None else characters, progress
    )
    return without_marks(text) if recipe.punctuation == "remove" else text


def source_tokens(text: str, language: Language, recipe: Recipe) -> list[Token]:
    """The tokens of `read_sources`, with their places."""
    tokens = tokenize(text, language, characters=_in_characters(recipe, language))
    return [token for token in tokens if token.key not in MARKS] if recipe.punctuation == "remove" else tokens
