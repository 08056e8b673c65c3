"""How a team has translated a term, read off the word alignments of its sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dragoman.engine.drafts import Span
from dragoman.text.keys import loose_key
from dragoman.text.languages import Language
from dragoman.text.tokens import tokenize

_WIDEST_HOLE = 1  # unlinked words inside a translation
_LEAST_SHARE = 0.1  # of a term's aligned uses, for any translation but the first


class Translation(NamedTuple):
    text: str
    count: int  # type: ignore[assignment]  # sentences


def linked_text(span: Span, target: str, links: Iterable[tuple[Span, Span]], language: Language) -> str:
    """The stretch of the target that has the most words linked to a span of the source."""
    starts = {to[0] for (start, end), to in links if span[0] <= start and end <= span[1]}
    tokens = tokenize(target, language)
    stretches: list[list[int]] = []
    for at, token in enumerate(tokens):
        if token.start in starts and token.text[0].isalnum():
            if not stretches or at - stretches[-1][-1] > _WIDEST_HOLE + 1:
                stretches.append([])
            stretches[-1].append(at)
    if not stretches:
        return ""
    best = max(stretches, key=len)
    return printed(target[tokens[best[0]].start : tokens[best[-1]].end])


def printed(text: str) -> str:
    return text.replace("\u200e", "").replace("\u200f", "")


def tally(votes: Sequence[str], targets: Sequence[str], language: Language) -> list[Translation]:
    """A term's translations, the commonest first. The first targets each have a vote from `linked_text`.

    One alignment is often a word too long or too short. So a translation claims every sentence that
    holds it, and another counts only by the votes of the sentences that are left.
    """
    keys = [loose_key(vote, language) for vote in votes]
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for key, vote in zip(keys, votes, strict=True):
        spellings[key][vote] += 1
    left = {at: loose_key(target, language) for at, target in enumerate(targets)}
    found: dict[str, int] = {}
    while ballot := Counter(key for at, key in enumerate(keys) if key and at in left):
        key, count = ballot.most_common(1)[0]
        if found and count < max(2, _LEAST_SHARE * len(votes)):
            break
        claimed = [at for at, target in left.items() if key in target or keys[at : at + 1] == [key]]
        for at in claimed:
            del left[at]
        if not any(key in earlier for earlier in found):
            found[key] = len(claimed)
    translations = (Translation(spellings[key].most_common(1)[0][0], count) for key, count in found.items())
    return sorted(translations, key=lambda translation: -translation.count)
