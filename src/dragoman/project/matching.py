"""When two texts count as the same, and how far apart they are."""

from dragoman.project.store import content_number
from dragoman.text.keys import NUMBER, normalise
from dragoman.text.languages import Language
from dragoman.text.tokens import split


def lookup_hash(text: str, language: Language) -> int:
    """Shared by sources that differ only in spacing, keyboard, digit script or meaningless case."""
    pieces = split(text, language, characters=True)
    return content_number(
        " ".join([normalise(it.text, language) if it.key == NUMBER else it.key for it in pieces])
    )


def spelling(text: str, language: Language) -> str:
    """Shared by texts that differ only in keyboard or in the width of their spaces. Case counts."""
    return " ".join(normalise(text, language).split())


def words(text: str, language: Language) -> list[str]:
    return [piece.text for piece in split(text, language, characters=True)]


def effort(draft: str, edit: str, language: Language) -> int:
    """The tokens to insert, delete or replace to make the edit out of the draft."""
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.distance(words(draft, language), words(edit, language))
