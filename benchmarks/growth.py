"""Extending a corpus so that its vocabulary and phrases keep growing, as those of real text do.

The corpus is repeated, and repeat k changes the words of each side. The 100 commonest stay. A word
seen once becomes a new word, so that new words come at the rate that Good-Turing predicts. Any other
becomes the word k places further down the frequency list, so that nearly all phrases are new, while
frequencies, sentence lengths and alignments stay as they were.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice

from benchmarks.corpora import Pair, sources, targets

_COMMON = 100


def extended(pairs: Sequence[Pair], size: int) -> list[Pair]:
    """`size` pairs, from pairs of space-separated tokens."""
    return list(islice(zip(_endless(sources(pairs)), _endless(targets(pairs)), strict=True), size))


def _endless(lines: Sequence[str]) -> Iterator[str]:
    yield from lines
    ranked = Counter(word for line in lines for word in line.split() if word.isalpha()).most_common()[
        _COMMON:
    ]
    repeated = [word for word, times in ranked if times > 1]
    for repeat in count(1):
        changed = {word: word + word[-1] * repeat for word, times in ranked if times == 1}
        changed |= {word: repeated[(rank + repeat) % len(repeated)] for rank, word in enumerate(repeated)}
        for line in lines:
            yield " ".join([changed.get(word, word) for word in line.split()])
