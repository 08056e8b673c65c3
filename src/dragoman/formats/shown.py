"""A cell's value as a spreadsheet shows it."""

import contextlib
import datetime
import re

_LOCALE = re.compile(r"\[\$-([^\]]*)\]")
_ENGLISH = re.compile(r"0*(?:1010)?[0-9a-f]{1,2}09|en(?:-\w+)?", re.IGNORECASE)
_BARE_DOT = re.compile(r'("[^"]*"|\\.)|\.(?!0)')
_LONGEST_CODE = 255  # Excel's own limit


def shown(value: object, code: str = "") -> str:
    """911, not 911.0. `code` is the cell's number format, such as 0%."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if 0 < len(code) <= _LONGEST_CODE:
        with contextlib.suppress(ValueError, ArithmeticError):  # Excel shows #### for a date out of range
            return _formatted(value, code)
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.isoformat(" ") if isinstance(value, datetime.datetime) else str(value)


def _formatted(value: object, code: str) -> str:
    from xlfmt import format_value  # type: ignore[import-untyped]

    if isinstance(value, datetime.timedelta):
        value = value / datetime.timedelta(days=1)
    elif isinstance(value, datetime.date | datetime.time):
        if not all(map(_ENGLISH.fullmatch, _LOCALE.findall(code))):
            return shown(value)  # xlfmt has no other calendar, and no other names of months
        code = _BARE_DOT.sub(lambda found: found[1] or r"\.", code)  # it would drop those of d.m.yyyy
    # It would take a bare locale for a dollar sign.
    return str(format_value(value, _LOCALE.sub("", code)))
