"""Hunspell dictionaries: NAME.aff and NAME.dic, checked by spylls."""

import re
from itertools import islice
from pathlib import Path
from typing import Any

from dragoman.errors import InputError
from dragoman.formats.inputs import check_file

_COUNT = re.compile(r"\A\ufeff?(?:\d+(?=\s).*)?")  # a list that was typed by hand may have none
# A line's stem, or its first part: a key need only bring an entry's line to hand.
_STEM = re.compile(r"^[^/\\\s]*", re.MULTILINE)
_MOST_BREAKS = 256  # ways to cut one word, which double with each hyphen


class Hunspell:
    """Parses only the entries that are asked for. Parsing all of Persian's takes spylls 3 s and 300 MB."""

    def __init__(self, affixes: Path) -> None:
        from spylls.hunspell.algo.lookup import Lookup
        from spylls.hunspell.readers import FileReader, read_aff

        words = affixes.with_suffix(".dic")
        if not words.is_file():
            raise InputError(f"{affixes} needs {words.name} beside it.")
        for path in affixes, words:
            check_file(path)
        try:
            self._rules, self._context = read_aff(FileReader(str(affixes)))
            entries = _COUNT.sub("", words.read_text(self._context.encoding, "surrogateescape"))
            self._lookup = Lookup(self._rules, self)
        except Exception as error:  # spylls has no errors of its own
            raise InputError(f"{affixes} cannot be read as a Hunspell dictionary.") from error
        self._rules.AM = {}  # spelling needs no morphology, and an alias that names itself would never end
        breaks = self._lookup.break_word
        self._lookup.break_word = lambda text, depth=0: islice(breaks(text, depth), _MOST_BREAKS)
        self._lines: dict[str, str] = {}
        lines = list(filter(None, map(str.strip, entries.split("\n"))))
        for key, line in zip(self._keys("\n".join(lines)), lines, strict=False):
            self._lines[key] = f"{self._lines[key]}\n{line}" if key in self._lines else line
        if not self._lines:
            raise InputError(f"{words} has no words.")
        self.stems = list(self._lines)  # in lower case

    def knows(self, word: str) -> bool:
        try:
            return bool(self._lookup(word))
        except Exception:  # a damaged entry or rule, which is parsed only now
            return False

    def _keys(self, text: str) -> list[str]:
        """One for each line."""
        ignored = self._context.ignore
        return _STEM.findall((text.translate(ignored.tr) if ignored else text).lower())

    # These two are all that spylls's look-up asks of a word list.

    def homonyms(self, stem: str, *, ignorecase: bool = False) -> list[object]:
        return list(self._entries(stem).homonyms(stem, ignorecase=ignorecase))

    def has_flag(self, stem: str, flag: str, *, for_all: bool = False) -> bool:
        return bool(self._entries(stem).has_flag(stem, flag, for_all=for_all))

    def _entries(self, stem: str) -> Any:
        from spylls.hunspell.readers import read_dic

        lines = self._lines.get(self._keys(stem)[0], "").splitlines()
        return read_dic(enumerate(lines, 2), aff=self._rules, context=self._context)
