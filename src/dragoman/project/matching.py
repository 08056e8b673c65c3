"""When two texts count as the same, and how far apart they are."""

from dragoman.project.store import content_number
from dragoman.text.keys import NUMBER, normalise
from dragoman.text.languages import Language
from dragoman.text.tokens import is_shouted, read_piece, split


def lookup_hash(text: str, language: Language) -> int:
    """Shared by sources that differ only in spacing, keyboard, digit script or meaningless case."""
    pieces = [read_piece(piece, language) for piece in split(text, language, characters=True)]
    keys = " ".join([normalise(word, language) if key == NUMBER else key for word, key, _ in pieces])
    return content_number(keys.lower() if is_shouted(text) else keys)


def spelling(text: str, language: Language) -> str:
    """Shared by texts that differ only in keyboard or in the width of their spaces. Case counts."""
    return " ".join(normalise(text, language).split())


def words(text: str, language: Language) -> list[str]:
    return [read_piece(piece, language).text for piece in split(text, language, characters=True)]


def effort(draft: str, edit: str, language: Language) -> int:
    """The tokens to insert, delete or replace to make the edit out of the draft."""
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.distance(words(draft, language), words(edit, language))
