"""Finding the words of Chinese and Japanese, which are written without spaces."""

import functools
import threading
from collections.abc import Callable
from typing import Literal

import regex

from dragoman.errors import DragomanError

LANGUAGES = ("ja", "zh")
Units = Literal["words", "characters"]

_LETTERS = r"\p{Han}\p{Hiragana}\p{Katakana}ー々"
_RUN = regex.compile(f"([{_LETTERS}]+)")
_SPACED = regex.compile(f"(?<=[{_LETTERS}]) (?=[{_LETTERS}。、？！])")
_PRINTED = regex.compile(r"[^\s\p{Cf}\p{Cc}]")
_LONGEST_SPACED_WORD = 4  # on average


def units_of(text: str, characters: bool) -> Units | None:
    """What to split a text into. Text that someone has already spaced keeps its words."""
    return "characters" if characters else None if _is_spaced(text) else "words"


def segment(pieces: list[str], code: str, units: Units) -> list[str]:
    """Split pieces of text further. Blanks lead them, before and after."""
    words: list[str] = []
    for piece in pieces:
        blanks = ""
        for number, part in enumerate(_RUN.split(piece)):
            if number % 2:
                first, *rest = (
                    list(part) if units == "characters" or len(part) == 1 else _segmenter(code)(part)
                )
                words += [blanks + first, *rest]
                blanks = ""
            elif part and _PRINTED.search(part):
                words.append(blanks + part)
                blanks = ""
            else:
                blanks += part
        if blanks:
            words[-1] += blanks
    return words


def _is_spaced(text: str) -> bool:
    return bool(_SPACED.search(text)) and sum(map(_excess, text.split(" "))) <= 0


@functools.lru_cache(maxsize=1 << 16)
def _excess(text: str) -> int:
    """By how many letters its runs are longer than words."""
    return sum(len(run) - _LONGEST_SPACED_WORD for run in _RUN.findall(text))


@functools.cache
def _segmenter(code: str) -> Callable[[str], list[str]]:
    try:
        if code == "zh":
            import rjieba

            return rjieba.cut
        import fugashi

        tagger = fugashi.Tagger("-Owakati")
    except (ImportError, RuntimeError) as error:
        raise DragomanError(
            "Unspaced Chinese and Japanese need a word segmenter. Install dragoman with its cjk extra."
        ) from error
    lock = threading.Lock()  # MeCab's tagger keeps its lattice between calls

    def words(run: str) -> list[str]:
        with lock:
            return tagger.parse(run).split()  # type: ignore[no-any-return]

    return words
