"""The words that negate a sentence. The lists are model-written, and no native speaker has checked them."""

import functools
from collections.abc import Sequence

import regex

from dragoman.text.languages import Language
from dragoman.text.tokens import Token

_PERSIAN_VERBS = (
    "می|باید|یست|کن|کرد|دار|داشت|شد|شو|بود|باش|خواه|توان|ده|داد|گیر|گرفت|زن|زد(?:[مه]|ی[دم]|ند)|خور|رو[یدن]|رفت|یا[مویف]|یاب"
    "|رس.|ماند|گذار|گرد|ساز|ساخت|دید|برد|بر[یدن]|پوش|نوش|نما|نمود|دان|گو|گفت|یند|یاف"
)
_PERSIAN = (
    f"نه|نی|نخیر|هرگز|هیچ.*|بدون|ن(?:{_PERSIAN_VERBS}).*",
    "خیر|عدم|فاقد|غیر.*|بی(?!مار|ماری|ش|ن|رون|ست|ا|ولوژ|فت|دار|مه).*|نا(?!م|حیه|ن|خن|شی|ظر|قل|رنج|ئل)..+|منع|ممنوع|خودداری",
)
# For each language, patterns over whole keys: plain negations, then other ways to render one.
_NEGATIONS = {
    "en": (
        "no|not|never|cannot|'t|none|nor|neither|nothing|nobody|without",
        "non|(?:un|in|im|dis).{4,}|.{3,}less|avoid.*|lack.*|fail.*|refrain.*|prohibit.*|forbid.*|only|unless",
    ),
    "es": ("no|nunca|jamás|ni|nada|nadie|ning[uú]n.?|sin|tampoco", "(?:in|im|des).{4,}|evit.*|prohib.*"),
    "it": ("non|no|mai|né|niente|nulla|nessun.?|senza", "(?:in|im|dis).{4,}|evit.*|vietat.|neanche|nemmeno"),
    "fr": ("ne|n'|pas|non|jamais|ni|rien|aucune?|sans", "(?:in|im|dé).{4,}|évit.*|interdi.*"),
    "de": ("nicht|nichts|kein.{0,2}|nie|niemals|niemand|ohne|nein|weder", "un.{4,}|.{3,}los.{0,2}|verboten"),
    "prs": _PERSIAN,
    "fa": _PERSIAN,
    "ps": (
        "و?نه|و?مه|ه[یې][څچ].*|پرته|و?ن(?:ش|د[یيېه]|لر|کړ|کو|ه).*",
        "بې.*|غ[یي]ر.*|نا..+|عدم|منع|ډډه|.+(?:نه|نکړ.*|نش[ويی].*)|نو[هي]?",
    ),
}


def negations(tokens: Sequence[Token], language: Language, *, generous: bool = False) -> list[str] | None:
    """The words that negate, or None if we do not know the language's. `generous` adds indirect ones."""
    pattern = _pattern(language.code, generous)
    if pattern is None:
        return None
    return [token.text.replace("'t", "n't") for token in tokens if _negates(pattern, token.key)]


@functools.cache
def _pattern(code: str, generous: bool) -> regex.Pattern[str] | None:
    if code not in _NEGATIONS:
        return None
    plain, indirect = _NEGATIONS[code]
    return regex.compile(f"{plain}|{indirect}" if generous else plain)


@functools.lru_cache(maxsize=1 << 14)
def _negates(pattern: regex.Pattern[str], key: str) -> bool:
    return pattern.fullmatch(key) is not None
