"""Finding the source and target columns of a table as a team keeps it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dragoman.errors import InputError
from dragoman.formats.records import Report
from dragoman.formats.sides import Sides, are_swapped, pashto_share, script_share
from dragoman.formats.tables import Row, Table
from dragoman.text.languages import Language, find_language

_HEADER_WITHIN = 20  # rows
_ROWS_SAMPLED = 300
_LONGEST_TITLE = 60
_SOME_PASHTO = 0.1  # of a column's cells; a list of Pashto words has about three times that
_SOURCE_WORDS = {"source", "src", "original", "term", "word", "اصطلاح"}
_TARGET_WORDS = {"target", "tgt", "trg", "translation", "equivalent", "ترجمه", "ژباړه", "معادل"}
_FILLERS = {"text", "string", "segment", "sentence", "phrase", "in", "متن", "به"}
_MEANINGS = {"meaning", "معنی", "معنا", "مانا"}  # a translation, unless another column is
_REGIONS = {"us", "uk", "gb", "af", "afghanistan", "united", "states", "kingdom", "afghan"}
_NOT_LANGUAGES = {"id", "no", "nr", "ok", "sn"}  # as headings, at least
_CHARACTERS_SAMPLED = 10_000  # of one cell
_CODE = re.compile(r"[a-z]{2}([-_][a-z]{2,4}){0,2}", re.IGNORECASE)
_LOST = re.compile(r"(?=.*\?\?)[\W\d]*|.*[\u0620-\u06ff]\?+[\u0620-\u06ff].*")
_LOST_AT_EDGE = re.compile(r"\?[\u0620-\u06ff]|[\u0620-\u06ff]\?")


class Layout(NamedTuple):
    source: int
    target: int
    titles: list[str]  # as `heading` gives them; empty where there is no header
    rows: list[Row]

    def column(self, *titles: str) -> int | None:
        return next((self.titles.index(title) for title in titles if title in self.titles), None)


def heading(cell: str) -> str:
    """A column's title, whatever its case and punctuation: "sourceLang" is "source lang"."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", cell))
    return " ".join(words).lower()


def layouts(tables: list[Table], sides: Sides) -> Iterator[Layout]:
    """The tables that hold both languages, with the columns of each. It is an error if none does."""
    report = sides.report
    report.unit = "row"
    faults = []
    for table in tables:
        try:
            layout = (
                _with_header(table, sides)
                or _with_header(table, sides, loosely=True)
                or _without_header(table, sides)
            )
        except InputError as fault:
            faults.append(fault)
            report.note(f"Left out {table.name!r}, which lacks the two languages.")
            continue
        for block in _blocks(layout):
            yield block._replace(rows=list(_usable(block, table, sides)))
    if len(faults) == len(tables):
        raise faults[0] if faults else InputError(f"{report.name} has no table with any text.")


def _blocks(layout: Layout) -> list[Layout]:
    """A list may go on beside itself, under the same titles, to fill the page."""
    titles, columns = layout.titles, (layout.source, layout.target)
    shifts = [
        shift
        for shift in range(len(titles) - max(columns))
        if all(titles[column + shift] == titles[column] for column in columns)
    ]
    if len(shifts) < 2:
        return [layout]
    blocks = []
    for shift in shifts:
        span = slice(shift, shift + shifts[1])
        rows = [Row(row.number, row.cells[span]) for row in layout.rows if any(row.cells[span])]
        blocks.append(Layout(*columns, titles[span], rows))
    return blocks if shifts[1] > max(columns) else [layout]


def _with_header(table: Table, sides: Sides, loosely: bool = False) -> Layout | None:
    """`loosely`, a title need only mention its language, so only the first full row can be the header."""
    top = table.rows[:_HEADER_WITHIN]
    for index, row in enumerate(top):
        titles = [heading(cell) if len(cell) < _LONGEST_TITLE else "" for cell in row.cells]
        tags = [_language_tag(cell, title, sides) for cell, title in zip(row.cells, titles, strict=True)]
        is_first = all(sum(map(bool, above.cells)) < 2 for above in top[:index])
        if loosely:
            if not is_first:
                break
            tags = [tag or _language_mentioned(title) for tag, title in zip(tags, titles, strict=True)]
        # An exact match beats "Farsi" standing in for Dari.
        named = {sides.match(tag): column for column, tag in reversed(list(enumerate(tags))) if tag}
        named |= {find_language(tag): column for column, tag in reversed(list(enumerate(tags))) if tag}
        untagged = ["" if tag else title for tag, title in zip(tags, titles, strict=True)]
        source = named.get(sides.source, _titled(untagged, _SOURCE_WORDS))
        target = named.get(
            sides.target, _titled(untagged, _TARGET_WORDS | _MEANINGS if loosely else _TARGET_WORDS)
        )
        body = table.rows[index + 1 :]
        if source is None or target is None:
            found = set(filter(None, map(find_language, tags)))
            if loosely:
                wrong = (source, target) != (None, None) and any(tag and not sides.match(tag) for tag in tags)
            else:
                wrong = is_first and len(found) > 1 and not any(map(_language_mentioned, untagged))
            if wrong:
                raise sides.mismatch(filter(None, tags))
            continue
        by_name = sides.source in named and sides.target in named
        if not by_name:
            firsts, seconds = _sample(body, source), _sample(body, target)
            if are_swapped(firsts, seconds, sides.source, sides.target):
                source, target = target, source
        for column in (source, target):
            if tags[column]:
                sides.language(tags[column])
        where = f" in {table.name!r}" if table.name else ""
        sides.report.note(f"Columns{where}: {row.cells[source]!r} and {row.cells[target]!r}.")
        return Layout(source, target, titles, body)
    return None


def _language_tag(cell: str, title: str, sides: Sides) -> str:
    """The language that a title names, as in "ps_AF", "English (US)" or "Dari translation"."""
    if not title or title in _NOT_LANGUAGES:
        return ""
    words = [word for word in title.split() if word not in _SOURCE_WORDS | _TARGET_WORDS | _FILLERS]
    plain = [word for word in words if word not in _REGIONS]
    for tag in (cell, "-".join(words)):
        # Nearly any three letters are some language's code, so those count only if they are ours.
        if tag and (sides.match(tag) or ((_CODE.fullmatch(tag) or len(tag) > 3) and find_language(tag))):
            return tag
    found = [find_language(word) for word in plain]
    if found and all(found) and (len(plain[0]) > 3 or sides.match(plain[0])):
        codes = {language.code for language in found if language}
        return "prs" if codes == {"prs", "fa"} else plain[0] if len(codes) == 1 else ""
    return ""


def _language_mentioned(title: str) -> str:
    """The one language in a short title such as "Meaning in Dari"."""
    words = title.split()
    names = [word for word in words if (len(word) > 3 or not word.isascii()) and find_language(word)]
    return names[0] if len(names) == 1 and len(words) <= 4 else ""


def _titled(titles: list[str], words: set[str]) -> int | None:
    for column, title in enumerate(titles):
        said = {word.removesuffix("s") for word in title.split()}
        if said & words and said <= words | _FILLERS | {"term"} and (said != {"term"} or "term" in words):
            return column
    return None


def _without_header(table: Table, sides: Sides) -> Layout:
    """Choose by script, and take the source to be first where the scripts are the same."""
    rows = [row for row in table.rows if not row.cells[0].startswith("#") or sum(map(bool, row.cells)) > 1]
    width = max((len(row.cells) for row in rows[:_ROWS_SAMPLED]), default=0)
    samples = [_sample(rows, column) for column in range(width)]
    fullest = max((sum(map(_has_words, sample)) for sample in samples), default=0)
    worded = [column for column in range(width) if sum(map(_has_words, samples[column])) > fullest / 3]

    def best(language: Language, other: Language, taken: int | None) -> int | None:
        fits = [c for c in worded if c != taken and script_share(samples[c], language) >= 0.5]
        clear = [c for c in fits if script_share(samples[c], other) < 0.5]
        # A column that repeats a few words, before another in its script, holds categories.
        clear = [
            c for c in clear if c + 1 not in clear or len(set(samples[c])) > len(set(samples[c + 1])) / 2
        ]
        chosen = clear or fits
        if language.code in ("prs", "fa", "ps"):
            chosen.sort(key=lambda c: (pashto_share(samples[c]) > _SOME_PASHTO) != (language.code == "ps"))
        return next(iter(chosen), None)

    source = best(sides.source, sides.target, None)
    target = best(sides.target, sides.source, source)
    names = f"{sides.source.name} and {sides.target.name}"
    if source is None or target is None:
        if any(sum(map(bool, map(_LOST.fullmatch, sample))) > len(sample) / 2 for sample in samples):
            raise _letters_lost(sides.report)
        raise InputError(f"{sides.report.name} has no columns of {names}. Head two columns with those names.")
    if len(worded) > 3 and sides.source.script == sides.target.script:
        raise InputError(f"{sides.report.name} has many columns and no header. Head two of them {names}.")
    sides.require_scripts(samples[source], samples[target])
    if sides.match(rows[0].cell(source)) == sides.source and not sides.match(rows[0].cell(target)):
        rows = rows[1:]  # a header with only one title that we know
    sides.report.note(
        f"Took column {source + 1} as {sides.source.name} and {target + 1} as {sides.target.name}."
    )
    return Layout(source, target, [], rows)


def _usable(layout: Layout, table: Table, sides: Sides) -> Iterator[Row]:
    report = sides.report
    stated = layout.column("source lang", "source language"), layout.column("target lang", "target language")
    header = [layout.titles[layout.source], layout.titles[layout.target]] if layout.titles else []
    lost = foreign = 0
    for row in layout.rows:
        texts = row.cell(layout.source), row.cell(layout.target)
        if all(len(text) < _LONGEST_TITLE for text in texts) and list(map(heading, texts)) == header:
            continue  # the header again, on a new page
        if table.separator in (",", ";") and _is_shifted(row, layout, sides.target):
            report.skip(f"with a {table.separator!r} too many", row.number)
        elif table.separator and (_has_lost_letters(*texts) or _has_lost_letters(*texts[::-1])):
            lost += 1
            report.skip("with letters turned into ?", row.number)
        elif None in [sides.language(row.cell(column)) for column in stated if row.cell(column)]:
            foreign += 1
            report.skip("in another language", row.number)
        else:
            yield row
    if lost > len(layout.rows) / 5:
        raise _letters_lost(report)
    if foreign and foreign == len(layout.rows):
        raise sides.mismatch(sides.seen)


def _is_shifted(row: Row, layout: Layout, target: Language) -> bool:
    """Whether a separator inside a cell, with no quotes around it, has pushed the others along."""
    if layout.titles:
        return any(row.cells[len(layout.titles) :])
    pushed = row.cells[layout.target + 1 :]
    return script_share(pushed, target) > 0 and script_share([row.cell(layout.target)], target) == 0


def _has_lost_letters(text: str, other: str) -> bool:
    if "?" not in text:
        return False
    # At a word's edge it may be a real question mark, which the other side would have too.
    is_narrow = text.encode("cp1256", "ignore").decode("cp1256") == text
    return bool(_LOST.fullmatch(text) or (is_narrow and "?" not in other and _LOST_AT_EDGE.search(text)))


def _letters_lost(report: Report) -> InputError:
    return InputError(
        f"{report.name} has ???? in place of letters: it was saved in an encoding that cannot hold them. "
        'Use the spreadsheet itself (.xlsx), or save that again as "CSV UTF-8".'
    )


def _sample(rows: list[Row], column: int) -> list[str]:
    return [row.cell(column)[:_CHARACTERS_SAMPLED] for row in rows[:_ROWS_SAMPLED]]


def _has_words(cell: str) -> bool:
    """Numbers and identifiers such as T-12 are not words."""
    cell = cell[:_CHARACTERS_SAMPLED]
    return any(map(str.isalpha, cell)) and not re.fullmatch(r"[A-Za-z]+[-_:]?[0-9][-_:.0-9]*", cell)
