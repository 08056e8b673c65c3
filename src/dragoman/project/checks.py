"""Checks on a translation, whether a draft or an edit."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import regex

from dragoman.project.glossary import Hit, occurrences, term_key
from dragoman.text import cjk
from dragoman.text.figures import UNIT_LANGUAGES, figures, unit_at, units_in
from dragoman.text.keys import NUMBER, keeps_case, loose_key
from dragoman.text.languages import Language
from dragoman.text.negation import negations
from dragoman.text.numbers import NUMBER_PATTERN, digits, with_digits
from dragoman.text.tokens import Token, tokenize

_NUMBER = regex.compile(NUMBER_PATTERN)
_SEPARATOR = regex.compile(r"[.,٫٬/]")
_BARE_FRACTION = regex.compile(r"(?<!\w)\.\d")
_FRACTION = regex.compile(r"[.,٫/]\d")
_MINUS = regex.compile(r"[-−–] ?\d|\d ?[-−]|منفی|منفي|صفر|minus|below|menos|meno|moins|bajo|sotto|零下|负")
_SCRIPTS = {"Jpan": "Han Hira Kana", "Hans": "Han", "Hant": "Han", "Kore": "Hang Han"}
_PERSIAN_NUMBERS = "صفر یک|اول دو|دوم سه|سوم چهار|چهارم پنج|پنجم شش هفت هشت نه ده"
_SMALL_NUMBERS = {
    "en": "zero one|first two|second three|third four|fourth five|fifth six seven eight nine ten",
    "prs": _PERSIAN_NUMBERS,
    "fa": _PERSIAN_NUMBERS,
    "ps": "صفر یو|یوه دوه|دوې درې څلور پنځه شپږ اووه اته نهه لس",
}
_LEAST_OWN_SCRIPT = 0.2  # of the letters that were not copied from the source
_LONGEST_RATIO = 4
_LENGTH_SLACK = 40  # characters, since short texts vary most
_LETTERS_A_CHARACTER = 3  # of Chinese or Japanese


class Issue(NamedTuple):
    kind: Literal["number", "unit", "term", "forbidden", "negation", "tags", "script", "length", "copied"]
    message: str

    @property
    def holds(self) -> bool:
        """Whether an edit with this issue waits for a review, unlearned."""
        return self.kind in ("script", "length", "copied")


class Side(NamedTuple):
    text: str
    language: Language
    tokens: list[Token]

    @classmethod
    def of(cls, text: str, language: Language) -> "Side":
        return cls(text, language, tokenize(text, language))


def check(source: Side, target: Side, hits: Sequence[Hit]) -> list[Issue]:
    issues = [*_script(source, target, hits), *_length(source, target), *_numbers(source, target)]
    issues += _figures(source, target)
    issues += term_issues(source.text, target, hits)
    if (lost := negations(source.tokens, source.language)) and negations(
        target.tokens, target.language, generous=True
    ) == []:
        issues.append(Issue("negation", f'The source says "{lost[0]}", but the translation has no negation.'))
    return issues


def term_issues(source: str, target: Side, hits: Sequence[Hit]) -> Iterator[Issue]:
    for (start, end), entry in hits:
        term = source[start:end]
        if entry.kind == "forbidden":
            forms = {
                term_key(tokenize(form, target.language), target.language): form for form in entry.targets
            }
            for _, _, key, _ in occurrences(target.tokens, sorted(forms), target.language):
                yield Issue("forbidden", f'The glossary forbids "{forms[key]}" for "{term}".')
                break
        elif entry.kind != "preferred":
            # Affixes may be joined to a term, so it need not stand between word boundaries.
            text = term_key(target.tokens, target.language)
            keys = (term_key(tokenize(form, target.language), target.language) for form in entry.targets)
            if not any(key in text for key in keys):
                wanted = '" or "'.join(entry.targets)
                yield Issue("term", f'The glossary has "{wanted}" for "{term}".')


def _script(source: Side, target: Side, hits: Sequence[Hit]) -> Iterator[Issue]:
    kept = [hit.span for hit in hits if hit.entry.kind == "keep"]
    # Codes, acronyms, units and addresses are the same in every language.
    if not any(
        token.text.isalpha()
        and not keeps_case(token.text)
        and (len(token.text) > 2 or not token.text.isascii())
        and not any(start <= token.start < end for start, end in kept)
        for token in source.tokens
    ):
        return
    keys = [token.key for token in source.tokens]
    if keys == [token.key for token in target.tokens]:
        yield Issue("copied", "The translation is a copy of the source.")
        return
    copied = set(keys)
    own_letters = _letters_of(target.language.script)
    written = "".join(
        token.text for token in target.tokens if token.key not in copied and token.text[0].isalpha()
    )
    own = sum(map(len, own_letters.findall(written)))
    if own < _LEAST_OWN_SCRIPT * len(written) or not (
        own or own_letters.search(target.text) or _digits(target)
    ):
        yield Issue("script", f"The translation is not in the script of {target.language.name}.")


def _digits(side: Side) -> bool:
    """Whether a text has a number and no word, as "first" may have for its translation."""
    return any(token.key == NUMBER for token in side.tokens) and not any(map(str.isalpha, side.text))


@functools.cache
def _letters_of(script: str) -> regex.Pattern[str]:
    classes = "".join(rf"\p{{Script={name}}}" for name in _SCRIPTS.get(script, script).split())
    try:
        return regex.compile(f"[{classes}]+")
    except regex.error:  # ISO 15924 has variants that Unicode does not
        return regex.compile(r"\p{L}+")


def _length(source: Side, target: Side) -> Iterator[Issue]:
    lengths = [
        len(side.text) * (_LETTERS_A_CHARACTER if side.language.code in cjk.LANGUAGES else 1)
        for side in (source, target)
    ]
    if max(lengths) > _LONGEST_RATIO * min(lengths) + _LENGTH_SLACK:
        way = "shorter" if lengths[0] > lengths[1] else "longer"
        yield Issue("length", f"The translation is far {way} than the source.")


def _numbers(source: Side, target: Side) -> Iterator[Issue]:
    numbers = [token.text for token in source.tokens if token.key == NUMBER]
    if not numbers:
        return
    written = Counter(
        value for number in _NUMBER.findall(target.text) for value in _values(number, target.language)
    )
    if _BARE_FRACTION.search(source.text):  # ".5" may be written "0.5"
        written.update(
            (fraction.lstrip("0"),) for whole, *rest in list(written) if not whole for fraction in rest
        )
    for number in numbers:
        value = next((value for value in _values(number, source.language) if written[value]), None)
        if value:
            written[value] -= 1
        elif not _spelled_out(number, target):
            yield Issue("number", f"The number {number} is missing or changed.")


def _figures(source: Side, target: Side) -> Iterator[Issue]:
    """The signs and units of numbers whose digits are in the translation."""
    doses = []
    for figure in figures(source.text):
        *_, last = _NUMBER.findall(figure.numbers)
        wanted = digits(last).lstrip("0")
        places = [found for found in _NUMBER.finditer(target.text) if digits(found[0]).lstrip("0") == wanted]
        if not places:
            continue
        if (figure.numbers == f".{last}" and not _FRACTION.search(target.text)) or (
            figure.numbers in (f"-{last}", f"−{last}") and not _MINUS.search(target.text)
        ):
            yield Issue("number", f"The number {figure.numbers} is missing or changed.")
        if figure.unit and target.language.code in UNIT_LANGUAGES:
            unit = unit_at(figure.unit)
            if all(unit_at(target.text, found.end()) != unit for found in places):
                yield Issue("unit", f"The unit of {figure.text} is missing or changed.")
            else:
                doses.append(figure)
    if doses:
        for unit in sorted(units_in(target.text) - units_in(source.text)):
            yield Issue("unit", f"The translation has a unit that the source lacks: {unit}.")


def _values(number: str, language: Language) -> list[tuple[str, ...]]:
    """A number's possible readings, as groups of ASCII digits. Any separator may be a decimal point."""
    groups = _SEPARATOR.split(with_digits(number))
    whole, *rest = groups
    readings = [tuple(sorted(group.lstrip("0") for group in groups))] if len(groups) > 2 else []  # a date
    separators = _SEPARATOR.findall(number)
    thousands = ",٬" if language.code == "en" else ",٬."
    while whole != "0" and rest and len(rest[0]) == 3 and separators.pop(0) in thousands:
        whole += rest.pop(0)
    readings.append((whole.lstrip("0"), *rest))
    if len(groups) == 2 and not rest and language.code != "en":
        readings.append((groups[0].lstrip("0"), groups[1]))
    return readings


def _spelled_out(number: str, target: Side) -> bool:
    names = _SMALL_NUMBERS.get(target.language.code, "").split()
    if not (len(number) <= 2 and number.isdecimal() and int(number) < len(names)):
        return False
    spellings = {loose_key(name, target.language) for name in names[int(number)].split("|")}
    return any(loose_key(token.text, target.language) in spellings for token in target.tokens)
