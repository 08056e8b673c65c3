"""Telling a file's source side from its target side: by language tag, or failing that by script."""

import functools
from collections.abc import Iterable

import regex

from dragoman.errors import InputError
from dragoman.formats.records import Report
from dragoman.text.languages import Language, find_language

_SCRIPTS = {
    "Jpan": r"\p{Han}\p{Hira}\p{Kana}",
    "Hans": r"\p{Han}",
    "Hant": r"\p{Han}",
    "Kore": r"\p{Hang}\p{Han}",
}
_LETTER = regex.compile(r"\p{L}")
_PASHTO = regex.compile("[ټډړږښځڅڼېۍګ]")
_TELLING_LENGTH = 20  # characters
_TELLING_COUNT = 50


class WrongLanguagesError(InputError):
    """A file is sound, but not in the two languages asked for."""


class Sides:
    """Sorts the language tags of one file into source, target and other.

    With `persian`, Iranian Persian counts as Dari.
    """

    def __init__(self, source: Language, target: Language, report: Report, persian: bool = False) -> None:
        self.source, self.target, self.report, self.persian = source, target, report, persian
        self.seen: dict[str, Language | None] = {}
        self._chosen: dict[tuple[str, ...], tuple[str | None, str | None]] = {}

    def language(self, tag: str) -> Language | None:
        """The source or target language, if the tag stands for either."""
        if tag not in self.seen:
            self.seen[tag] = found = self.match(tag)
            if found and found != find_language(tag):
                self.report.note(f"Took {tag!r} to mean {found.name}.")
        return self.seen[tag]

    def choose(self, tags: tuple[str, ...]) -> tuple[str | None, str | None]:
        """Of one unit's tags, the first for the source and for the target. A guess is the last resort."""
        if tags not in self._chosen:
            ranked = sorted(tags, key=lambda tag: self.match(tag) != find_language(tag))
            self.seen |= {
                tag: self.match(tag) for tag in tags if self.match(tag) in (None, find_language(tag))
            }
            source, target = (
                next((tag for tag in ranked if self.match(tag) == side and self.language(tag)), None)
                for side in (self.source, self.target)
            )
            self._chosen[tags] = source, target
        return self._chosen[tags]

    def match(self, tag: str) -> Language | None:
        found = find_language(tag)
        if found in (self.source, self.target):
            return found
        # Many tools can only call Dari "fa". With a region, as in fa-IR, it is another language.
        if found and found.code == "fa" and (self.persian or tag.strip().isalpha()):
            return next((side for side in (self.source, self.target) if side.code == "prs"), None)
        return None

    def require_both(self) -> None:
        if self.seen and not {self.source, self.target} <= set(self.seen.values()):
            raise self.mismatch(self.seen)

    def require_scripts(self, sources: list[str], targets: list[str]) -> None:
        """Refuse unlabelled texts that plainly are not in the two languages. A few prove nothing."""
        for texts, language in ((sources, self.source), (targets, self.target)):
            sentences = [text for text in texts if len(text) >= _TELLING_LENGTH and _LETTER.search(text)]
            if len(sentences) < _TELLING_COUNT:
                continue
            pashto = pashto_share(sentences)
            if script_share(sentences, language) < 0.05:
                cause = "it is in another script"
            elif language.code in ("prs", "fa") and pashto > 0.8:
                cause = "it has Pashto's own letters"
            elif language.code == "ps" and pashto < 0.05:
                cause = "it has none of Pashto's own letters"
            else:
                continue
            raise WrongLanguagesError(
                f"{self.report.name}: the {language.name} side is not {language.name}: {cause}."
            )

    def mismatch(self, tags: Iterable[str]) -> InputError:
        found = [tag or "(none given)" for tag in tags][:20]
        codes = {
            language.code for language in (self.source, self.target, *map(find_language, found)) if language
        }
        hint = " Persian (fa-IR) and Dari (fa-AF, prs) are kept apart." if {"fa", "prs"} <= codes else ""
        if hint and "prs" in (self.source.code, self.target.code):
            hint += " `train` and `glossary` take Persian with --persian."
        return WrongLanguagesError(
            f"{self.report.name} has no {self.source.name}-{self.target.name} text. "
            f"Its languages are: {', '.join(found)}.{hint}"
        )


def script_share(texts: Iterable[str], language: Language) -> float:
    """The share of the texts with letters that have some in the language's script."""
    lettered = [text for text in texts if _LETTER.search(text)]
    letter = _letter_of(language.script)
    return sum(bool(letter.search(text)) for text in lettered) / len(lettered) if lettered else 0.0


def pashto_share(texts: list[str]) -> float:
    """The share of the texts that have a letter which Dari lacks."""
    return sum(bool(_PASHTO.search(text)) for text in texts) / max(1, sum(map(bool, texts)))


def are_swapped(firsts: list[str], seconds: list[str], source: Language, target: Language) -> bool:
    """Whether the scripts show that the second texts are the source."""
    straight = script_share(firsts, source) + script_share(seconds, target)
    return script_share(firsts, target) + script_share(seconds, source) > straight + 0.5


@functools.cache
def _letter_of(script: str) -> regex.Pattern[str]:
    letters = _SCRIPTS.get(script, rf"\p{{{script}}}")
    try:
        return regex.compile(rf"(?=\p{{L}})[{letters}]")
    except regex.error:  # a script code that Unicode has no property for
        return _LETTER
