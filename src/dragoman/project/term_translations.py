"""How a team has translated a term: the target phrases that come and go with it."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from dragoman.engine.drafts import Span
from dragoman.project.term_words import LONGEST_PHRASE, Phrase, is_lettered, split_words
from dragoman.text.keys import loose_key
from dragoman.text.languages import Language

Links = Sequence[tuple[Span, Span]]
Places = dict[int, int]  # by sentence, the word at which a phrase starts

_LEAST_SHARE = 0.1  # of a term's sentences
_RECALL = 0.7  # its weight in the association. A right phrase may well translate other terms too.
_LEAST_ASSOCIATION = 0.15
_LEAST_FOR_RIVAL = 0.45
_COINCIDENCE = 3  # sentences
_LEAST_LINKED = 0.3  # of its words, for a phrase that is not in most of the term's sentences
_LINKED = 0.5  # the bonus for a phrase that the word aligner always links to the term
_SHORTER = 0.7
_RAGGED = 0.6
_PARTICLE = {1: 0.04, 2: 0.04, 3: 0.25}  # by its letters, the share of all sentences that hold one
_LONGEST_PARTICLE = 3
_FIXED = 0.6  # of the core's sentences
_FINALISTS = 12
_SENTENCES_ALIGNED = 5  # for each finalist
_DIRECTION_MARKS = dict.fromkeys([0x200E, 0x200F])


class Translation(NamedTuple):
    text: str
    sentences: int


class Bitext:
    """Sentence pairs, indexed by their target words."""

    def __init__(
        self, pairs: Sequence[tuple[str, str]], language: Language, align: Callable[[str, str], Links]
    ) -> None:
        self._pairs = pairs
        self._language = language
        self._links = functools.cache(lambda sentence: align(*pairs[sentence]))
        self._words = functools.lru_cache(4096)(lambda sentence: split_words(pairs[sentence][1], language))
        self._keys = [tuple(word.key for word in split_words(target, language)) for _, target in pairs]
        self._lines = list(map(_spaced, self._keys))
        self._sentences_with = functools.lru_cache(4096)(self._find)
        self._holders: dict[str, set[int]] = defaultdict(set)
        for sentence, keys in enumerate(self._keys):
            for key in keys:
                self._holders[key].add(sentence)

    def translations(
        self, term: str, uses: Mapping[int, Span], related: Collection[int]
    ) -> list[Translation]:
        """The translations of a term that stands at these places, the commonest first.

        The most associated phrase, by a weighted Dice coefficient, claims its sentences, and the rest are
        searched for a rival. Word links count for less, since a new term's are often wrong.
        `related` sentences have another form of the term, so a phrase there counts neither way.
        """
        left = dict(uses)
        aside = set(related) - uses.keys()
        least = max(_LEAST_SHARE * len(uses), 1 if len(uses) < _COINCIDENCE else 2)
        found: list[Translation] = []
        while best := self._best(term, left, aside, max(least, 2) if found else least, rival=bool(found)):
            phrase, places = best
            text = Counter(self._text(*place, len(phrase)) for place in places.items()).most_common(1)[0][0]
            same = next((at for at, other in enumerate(found) if self._inflects(text, other.text)), None)
            if same is None:
                found.append(Translation(text, len(places)))
            else:
                found[same] = Translation(found[same].text, found[same].sentences + len(places))
            aside |= places.keys()
            left = {sentence: span for sentence, span in left.items() if sentence not in places}
        return sorted(found, key=lambda translation: -translation.sentences)

    def _best(
        self, term: str, uses: Mapping[int, Span], aside: set[int], least: float, rival: bool
    ) -> tuple[Phrase, Places] | None:
        shared = dict(self._shared_phrases(uses, least))
        scores = {}
        for phrase, places in shared.items():
            recall = len(places) / len(uses)
            precision = len(places) / len(self._sentences_with(phrase) - aside)
            association = 1 / (_RECALL / recall + (1 - _RECALL) / precision)
            if association >= (_LEAST_FOR_RIVAL if rival else _LEAST_ASSOCIATION):
                scores[phrase] = association * self._shape(phrase, term)
        finalists = []
        for phrase in sorted(scores, key=lambda phrase: -scores[phrase])[
            : _FINALISTS if len(uses) > _COINCIDENCE else None
        ]:
            linked = self._linked_share(len(phrase), shared[phrase], uses)
            evident = not rival and len(shared[phrase]) > max(_COINCIDENCE, len(uses) / 2)
            if (evident or linked >= _LEAST_LINKED) and not (rival and self._is_ragged(phrase)):
                finalists.append((scores[phrase] * (1 + _LINKED * linked), phrase))
        if not finalists:
            return None
        core = max(finalists)[1]
        whole = self._completed(core, shared, uses)
        return whole, shared[whole]

    def _shape(self, phrase: Phrase, term: str) -> float:
        """A translation is seldom shorter than its term, and seldom has a particle at either end."""
        missing = max(len(term.split()) - len(phrase), 0)
        return _SHORTER**missing * (_RAGGED if self._is_ragged(phrase) else 1)

    def _is_ragged(self, phrase: Phrase) -> bool:
        """Whether it starts or ends with a short word that is common outside it."""
        inside = len(self._sentences_with(phrase))
        return len(phrase) > 1 and any(
            len(self._holders[key]) - inside > _PARTICLE.get(len(key), 1) * len(self._keys)
            for key in (phrase[0], phrase[-1])
        )

    def _completed(self, core: Phrase, shared: dict[Phrase, Places], uses: Mapping[int, Span]) -> Phrase:
        """The core with the words that mostly stand by it, unless they render the term's neighbours."""
        count = len(shared[core])
        sides = [self._neighbours(sentence, uses[sentence]) for sentence in shared[core]]
        fixed = max(Counter(word for words in sides for word in words).values(), default=0)
        least = max(_FIXED * count, fixed + 1, _COINCIDENCE)
        wider = [
            phrase
            for phrase, places in shared.items()
            if len(places) >= least and _spaced(core) in _spaced(phrase) and not self._is_ragged(phrase)
        ]
        return max(wider, key=len, default=core)

    def _neighbours(self, sentence: int, span: Span) -> set[str]:
        """The stems of the long words next to a span of the source, or next but one."""
        source = self._pairs[sentence][0].lower()
        words = source[: span[0]].split()[-2:] + source[span[1] :].split()[:2]
        return {word.lstrip("(")[: _LONGEST_PARTICLE + 1] for word in words if len(word) > _LONGEST_PARTICLE}

    def _shared_phrases(self, sentences: Collection[int], least: float) -> Iterator[tuple[Phrase, Places]]:
        """The phrases that enough of the sentences hold. A phrase is extended only if it is one of them."""
        starts = [(sentence, at) for sentence in sentences for at in range(len(self._keys[sentence]))]
        for size in range(1, LONGEST_PHRASE + 1):
            groups = defaultdict(list)
            for sentence, at in starts:
                phrase = self._keys[sentence][at : at + size]
                if len(phrase) == size and is_lettered(phrase[-1]):
                    groups[phrase].append((sentence, at))
            starts = []
            for phrase, group in groups.items():
                if len(places := dict(group)) >= least:
                    starts += group
                    yield phrase, places

    def _find(self, phrase: Phrase) -> set[int]:
        if len(phrase) == 1:
            return self._holders[phrase[0]]
        holders = set.intersection(*sorted((self._holders[key] for key in phrase), key=len))
        spaced = _spaced(phrase)
        return {sentence for sentence in holders if spaced in self._lines[sentence]}

    def _linked_share(self, size: int, places: Places, uses: Mapping[int, Span]) -> float:
        """The share of a phrase's words that are linked to the term, in a few short sentences."""
        linked = []
        for sentence in sorted(places, key=lambda at: len(self._keys[at]))[:_SENTENCES_ALIGNED]:
            start, end = uses[sentence]
            targets = [to[0] for origin, to in self._links(sentence) if start <= origin[0] < end]
            words = self._words(sentence)[places[sentence] :][:size]
            linked += [any(word.start <= target < word.end for target in targets) for word in words]
        return sum(linked) / len(linked)

    def _text(self, sentence: int, at: int, size: int) -> str:
        words = self._words(sentence)
        return self._pairs[sentence][1][words[at].start : words[at + size - 1].end].translate(
            _DIRECTION_MARKS
        )

    def _inflects(self, first: str, second: str) -> bool:
        """Whether one is the other with letters added (مرض, امراض), or is its last word with an ending."""
        keys = loose_key(first, self._language), loose_key(second, self._language)
        last = loose_key(second.split()[-1], self._language)
        suffixed = " " not in first and keys[0].startswith(last)
        return suffixed or LCSseq.similarity(*keys) == min(map(len, keys))


def _spaced(keys: Phrase) -> str:
    return f" {' '.join(keys)} "
