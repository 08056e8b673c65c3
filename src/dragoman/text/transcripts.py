"""What a speech recogniser may have heard."""

import json
from collections.abc import Iterable
from typing import NamedTuple

MOST_TRANSCRIPTS = 100  # kept of one utterance
# Recognisers' marks for silence, sentence ends and words outside their vocabulary.
NOT_WORDS = frozenset({"", "*eps*", "<eps>", "<epsilon>", "<s>", "</s>", "<unk>", "<sil>", "!null"})
_PACKED = "\x1etranscripts"  # Readers strip control characters, so no sentence starts so.


class Transcript(NamedTuple):
    text: str
    score: float = 0.0  # a natural log, of which only differences within one utterance matter


def best_transcripts(transcripts: Iterable[tuple[str, float]], limit: int) -> list[Transcript]:
    """The best that differ in their words, best first, with scores counted from the best's."""
    ranked = sorted(transcripts, key=lambda transcript: -transcript[1])
    distinct: dict[str, float] = {}
    for text, score in ranked:
        words = " ".join(word for word in text.split() if word.lower() not in NOT_WORDS)
        distinct.setdefault(words, score - ranked[0][1])
        if len(distinct) == limit:
            break
    return [Transcript(*entry) for entry in distinct.items()] or [Transcript("")]


def pack(transcripts: Iterable[Transcript]) -> str:
    """An utterance as one string, which can stand in a tuning set where a sentence does."""
    return _PACKED + json.dumps(list(transcripts), ensure_ascii=False)


def unpack(source: str) -> list[Transcript]:
    """A packed utterance's transcripts, or a sentence as the only transcript of itself."""
    if source.startswith(_PACKED):
        return [Transcript(*transcript) for transcript in json.loads(source.removeprefix(_PACKED))]
    return [Transcript(source)]
