"""A cell's value as a spreadsheet shows it."""

import datetime
import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal

_LONGEST_CODE = 255  # Excel's own limit
_QUOTED = r'"[^"]*"|[\\_*].|\[[^\]]*\]'
_TOKEN = re.compile(f"{_QUOTED}|General|.", re.IGNORECASE)
# Conditions, dates, fractions, exponents and scaling by thousands, which leave the plain value.
_UNFOLLOWED = re.compile(r"\[[<>=]|[a-z/@]|,(?![0#?])", re.IGNORECASE)
_PLACES = ("0", "#", "?")
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def shown(value: object, code: str = "") -> str:
    """911, not 911.0. `code` is the cell's number format, such as 0%."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        is_formatted = 0 < len(code) <= _LONGEST_CODE and math.isfinite(value)
        return (is_formatted and _formatted(value, code)) or f"{value:.15g}"
    return value.isoformat(" ") if isinstance(value, datetime.datetime) else str(value)


def _formatted(value: float, code: str) -> str | None:
    sections: list[list[str]] = [[]]  # for positive numbers, negative ones and zero
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    number = 1 if value < 0 else 2 if value == 0 else 0
    tokens = sections[number if number < len(sections) else 0]
    if re.search(r"\[[<>=]", code) or _UNFOLLOWED.search(
        "".join(token for token in tokens if len(token) == 1)
    ):
        return None

    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = (
        [at for at in part if tokens[at] in _PLACES] for part in (range(point), range(point, len(tokens)))
    )
    size = Decimal(f"{abs(value):.15g}").scaleb(2 * ("%" in tokens))
    rounded = _ROUNDING.quantize(size, Decimal(1).scaleb(-len(after)))
    whole, _, fraction = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(sum(tokens[at] == "0" for at in before))
    texts = [f"{size:f}" if token.lower() == "general" else _literal(token) for token in tokens]
    if "," in tokens or not before:
        for at in before[:1] or [point] * bool(after):
            texts[at] = re.sub(r"\B(?=(?:...)+$)", "," * ("," in tokens), whole) + texts[at]
    else:
        for at in reversed(before):  # the first place takes all the digits that are left
            texts[at], whole = (whole, "") if at == before[0] else (whole[-1:], whole[:-1])
    for n, at in enumerate(after):
        texts[at] = fraction[n] if tokens[at] == "0" or int(fraction[n:]) else ""
    if after and not texts[after[0]]:
        texts[point] = texts[point].removesuffix(".")
    is_signed = value < 0 and len(sections) == 1 and (rounded or not before + after)
    return "-" * bool(is_signed) + " ".join("".join(texts).split())


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency, and its locale
        return token[2:-1].partition("-")[0]
    if token in (*_PLACES, ",") or token[0] in "[_*":  # colours and padding
        return ""
    return token[1:-1] if token[0] == '"' else token[-1]
