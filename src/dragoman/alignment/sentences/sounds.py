"""Names and loanwords that sound alike in two scripts: protein and پروتین are both p-r-t-n."""

import functools
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping

# Soundex's idea. Vowels, and letters that some scripts use for vowels, have no class.
_CLASS = {letter: group[0] for group in ("pbf", "td", "kcgqj", "szx", "l", "r", "m", "n") for letter in group}
_FEWEST_CONSONANTS = 3
_MOST_HOMOPHONES = 4


@functools.cache
def _consonant(letter: str) -> str:
    """Unicode names letters by their sound (ARABIC LETTER BEH, CYRILLIC SMALL LETTER EM)."""
    _, found, name = unicodedata.name(letter, "").lower().partition(" letter ")
    if not found:
        return ""
    name = name.removeprefix("farsi ").split()[0]
    return _CLASS.get(name[1] if name in ("ef", "el", "em", "en", "er", "es") else name[0], "")


def skeleton(word: str) -> str:
    sounds = [sound for sound in map(_consonant, word.replace("ph", "f")) if sound]
    return "".join(sound for at, sound in enumerate(sounds) if at == 0 or sound != sounds[at - 1])


def sound_alike(source: Mapping[int, str], target: Mapping[int, str]) -> Iterable[tuple[int, int]]:
    """The ids of source and target words that have the same consonants."""
    groups: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, words in enumerate((source, target)):
        for word, spelling in words.items():
            groups[skeleton(spelling)][side].append(word)
    for sounds, (sources, targets) in groups.items():
        if len(sounds) >= _FEWEST_CONSONANTS and len(sources) * len(targets) <= _MOST_HOMOPHONES:
            yield from ((f, e) for f in sources for e in targets if f != e)
