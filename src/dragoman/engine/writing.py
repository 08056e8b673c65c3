"""Writing a draft: its spaces, capitals and digits, and where each word came from."""

from collections.abc import Sequence

from dragoman.engine.drafts import Draft, Origin, Phrase
from dragoman.engine.live import Live
from dragoman.engine.spacing import Spacer
from dragoman.engine.steps import Step, Word
from dragoman.phrases.extraction import IS_SYMBOL
from dragoman.text import cjk
from dragoman.text.numbers import NumberStyle
from dragoman.text.tokens import is_shouted

# The marks of Arabic script, Chinese and Japanese, for a target that has none of them.
_WESTERN = str.maketrans("،؛؟٪۔٫٬。、，：；？！（）", ",;?%..,.,,:;?!()")
_OPENERS = {*"¿¡«“(["}
_VERBATIM = (Origin.TYPED, Origin.UNKNOWN)


def write(
    source: str,
    steps: Sequence[Step],
    numbers: NumberStyle,
    live: Live,
    score: float = 0.0,
    within: bool = False,
) -> Draft:
    """With `within`, the steps do not start a sentence."""
    base = live.base
    shouted = live.is_cased and is_shouted(source)
    capitalises = live.is_cased and base.parts.style.capitalises
    opening = capitalises and not within and not next(filter(str.isalpha, source), "").islower()
    spacer = Spacer(source, base.source.code not in cjk.LANGUAGES, base.target.code in cjk.LANGUAGES)

    if live.is_cased and not numbers.zero:
        numbers = numbers._replace(zero="0")

    text, phrases, links = "", [], []
    previous = None
    in_code = False  # a number in "SARS-CoV-2" keeps its digits
    for step in steps:
        first, is_verbatim, is_copied = None, step.origin in _VERBATIM, step.origin is Origin.COPIED
        for word in step.words:
            if previous and (text[-1].isspace() or spacer.between(previous, word)):
                text += "" if text[-1].isspace() else " "
                in_code = False
                opening = opening or (capitalises and _ends_sentence(source, previous))
            spelled, is_number = word.text, word.is_number
            if is_verbatim:
                pass
            elif is_number:
                spelled = spelled if in_code else numbers.write(spelled, base.source.code)
                spelled = spelled.translate(_WESTERN) if live.is_cased else spelled
            elif is_copied and word.flags & IS_SYMBOL:
                spelled = spelled.translate(_WESTERN) if live.is_cased else spelled
            elif shouted and not word.fixed:
                spelled = spelled.upper()
            elif opening and spelled.islower() and (word.spaced is not False or text[-1:] in _OPENERS):
                spelled = spelled[0].upper() + spelled[1:]
            if not word.flags & IS_SYMBOL:
                opening, in_code = False, spelled.isascii() and not is_number
            spacer.passed(word)
            at = len(text)
            first = at if first is None else first
            if word.anchor:
                links.append((word.anchor[2:], (at, at + len(spelled))))
            text += spelled
            previous = word
        span = len(text) if first is None else first, len(text)
        phrase_source = source[step.source_span[0] : step.source_span[1]]
        phrases.append(
            Phrase(
                phrase_source,
                text[span[0] :],
                step.source_span,
                span,
                step.origin,
                step.confidence,
                step.edit,
            )
        )
    return Draft(source, text, tuple(phrases), tuple(links), score)


def _ends_sentence(source: str, mark: Word) -> bool:
    """A full stop may only end an abbreviation, so follow the source."""
    if mark.text not in (".", "?", "!") or mark.anchor is None:
        return False
    return not source[mark.anchor.end : mark.anchor.end + 8].lstrip()[:1].islower()
