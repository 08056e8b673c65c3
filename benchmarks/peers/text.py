"""The tokens that peers are given, and the way back to text.

Moses's own tokeniser splits Dari words at the zero-width non-joiner, so the peers get this one.
"""

from collections.abc import Iterable

import regex

from benchmarks.corpora import Pair

_INVISIBLE = regex.compile(r"[\p{Cf}--\u200c]", regex.V1)
_TOKEN = regex.compile(r"\d+(?:[.,]\d+)+|\b'(?:s|t|m|d|re|ve|ll)\b|\w+|\S")
_NEEDLESS_SPACE = regex.compile(r" (?=[.,:;!?%)\]»،؛؟٪/-]|'(?:s|t|m|d|re|ve|ll)\b)|(?<=[(\[«/-]) ")
_QUOTED = regex.compile(r'" (.*?) "')
# Moses reserves these for factors, markup and nonterminals.
_RESERVED, _STAND_INS = "|<>[]", "｜＜＞［］"


def tokenised(line: str) -> str:
    """Lowercased words and marks."""
    tokens = _TOKEN.findall(_INVISIBLE.sub("", line).lower())
    return " ".join(tokens).translate(str.maketrans(_RESERVED, _STAND_INS))


def tokenised_pairs(pairs: Iterable[Pair]) -> list[Pair]:
    return [(tokenised(source), tokenised(target)) for source, target in pairs]


def detokenised(line: str) -> str:
    text = line.strip().translate(str.maketrans(_STAND_INS, _RESERVED))
    return _QUOTED.sub(r'"\1"', _NEEDLESS_SPACE.sub("", text))
