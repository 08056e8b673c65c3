"""Languages: one name for each, however a tool spells it, and what depends on it."""

import functools
from dataclasses import dataclass

from dragoman.errors import InputError

_NAMES = {
    "ar": "Arabic",
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "fa": "Persian",
    "fr": "French",
    "it": "Italian",
    "ja": "Japanese",
    "prs": "Dari",
    "ps": "Pashto",
    "ru": "Russian",
    "ur": "Urdu",
    "zh": "Chinese",
}
_BY_NAME = {name.lower(): code for code, name in _NAMES.items()} | {
    "farsi": "fa",
    "pashtu": "ps",
    "pushto": "ps",
    "انگلیسی": "en",
    "انګلیسي": "en",
    "دری": "prs",
    "فارسی": "fa",
    "پښتو": "ps",
    "پشتو": "ps",
}
_MACROLANGUAGES = {"pbt": "ps", "pbu": "ps", "pst": "ps", "pes": "fa", "cmn": "zh", "arb": "ar"}
_RIGHT_TO_LEFT = {"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg"}


@dataclass(frozen=True)
class Language:
    """Get one from `language`. Regions are dropped, except that fa-AF is Dari."""

    code: str  # "en", "prs", "ps"
    script: str  # ISO 15924: "Latn", "Arab"

    @property
    def name(self) -> str:
        return _NAMES.get(self.code, self.code)

    @property
    def tag(self) -> str:
        """The tag to write into files: CAT tools know Dari as fa-AF."""
        return {"prs": "fa-AF", "ps": "ps-AF"}.get(self.code, self.code)

    @property
    def right_to_left(self) -> bool:
        return self.script in _RIGHT_TO_LEFT

    def __str__(self) -> str:
        return self.code


# Known without langcodes, whose import would slow every start.
_COMMON = {
    code: Language(code, script)
    for script, codes in {"Latn": "en es it de fr", "Arab": "prs ps fa", "Jpan": "ja", "Hans": "zh"}.items()
    for code in codes.split()
}


@functools.lru_cache(maxsize=1024)
def find_language(name: str) -> Language | None:
    """The language that a tag or name stands for (`EN-US`, `ps_AF`, `pbt`, `Dari`), if any."""
    spelled = name.strip().lower().replace("_", "-")
    spelled = _BY_NAME.get(spelled, spelled)
    if spelled in _COMMON:
        return _COMMON[spelled]

    import langcodes

    if not spelled.isascii() or not langcodes.tag_is_valid(spelled):
        return None
    parsed = langcodes.Language.get(spelled)
    if parsed.language in (None, "und", "mul", "zxx", "mis") or "-" in parsed.language:
        return None
    code = _MACROLANGUAGES.get(parsed.language, parsed.language)
    if code == "fa" and (parsed.territory == "AF" or spelled.startswith("prs")):
        code = "prs"
    return _COMMON.get(code) or Language(code, langcodes.Language.get(code).maximize().script or "Latn")


def language(name: str | Language) -> Language:
    """As `find_language`, but an unknown name is an error."""
    found = name if isinstance(name, Language) else find_language(name)
    if found is None:
        raise InputError(f"Unknown language {name!r}. Give a code such as en, prs (Dari) or ps (Pashto).")
    return found
