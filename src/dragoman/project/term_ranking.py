"""Which words and phrases of a text are its terms, by tf-idf against a general corpus."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from dragoman.project.glossary import occurrences, term_key
from dragoman.project.term_words import LONGEST_PHRASE, Phrase, Word, is_lettered, split_words
from dragoman.text import cjk
from dragoman.text.languages import Language
from dragoman.text.tokens import tokenize

_DICTIONARY_FORM = 0.4  # is shown if it has this much of an even share among a term's forms
_ENGLISH_NON_NOUN = regex.compile(r"(?:\w\w[^e\W]ed|\w\w[^abipo\W]ly|ally|ily(?<!family)|ous)$")
_FIXED = 0.6  # of its first word's uses
_WHOLENESS = 0.2  # adjectives and verbs seldom stand whole, however common they are
_NAME = 0.35  # the weight of a capitalised phrase, which is more often a name or a month than a term
_COMMON = 1 / 1000  # a word with this share of a general corpus is a function word
_FEWEST_USES = 8  # of a function word, however small the corpus
_ENOUGH_WORDS = 50_000  # to tell function words by that share
_ENGLISH_FUNCTION_WORDS = frozenset(
    """a about above according across after again against al all almost along already also although always
    am among an and another any anyone are around as at be because been before being below between both
    but by can cannot could despite did do does don down due during each eg either else et etc even ever
    every everyone few for from further had has have having he hence her here him his how however i ie if
    in include includes including into is isn it its itself just least less like many may me might more
    moreover most much must my neither never no nor not now of off often on once one only onto or other
    others otherwise our out over own per please rather same several shall she should since so some
    someone still such than that the their them themselves then there therefore these they this those
    though three through throughout thus to too toward towards two under unless until up upon us use used
    uses using very via was we well were what when where whereas whether which while who whom whose why
    will with within without would yet you your yourself""".split()  # noqa: SIM905
)

# What follows one of these is seldom a noun.
_ENGLISH_VERB_CUES = frozenset(
    """are be been can could he i is may might must not please shall she should they to was we were will would
    you""".split()  # noqa: SIM905
)


class Ranked(NamedTuple):
    text: str  # as it is most often written
    score: float


def rank_terms(sentences: Sequence[str], general: Sequence[str], language: Language) -> list[Ranked]:
    """The text's phrases that occur at least twice, best first. `general` may be empty.

    The score is log(1 + tf) × idf. The tf counts the times that a phrase stands whole between function
    words or punctuation, so that "acute" earns nothing from "acute respiratory syndrome". The idf is the
    log of how much more often the text has the phrase than the general corpus has.
    """
    text = [split_words(sentence, language) for sentence in sentences]
    corpus = [split_words(sentence, language) for sentence in general]
    function_words = _function_words(text, corpus, language)
    bridges = _bridges(text, function_words)

    counts: Counter[Phrase] = Counter()
    whole: Counter[Phrase] = Counter()
    spellings: dict[Phrase, Counter[str]] = defaultdict(Counter)
    for sentence, words in zip(sentences, text, strict=True):
        verbs = {
            word for cue, word in pairwise(words) if language.code == "en" and cue.key in _ENGLISH_VERB_CUES
        }
        for run in _runs(words, function_words, bridges):
            for first, last, phrase in _phrases(run):
                counts[phrase] += 1
                whole[phrase] += len(phrase) == len(run) and run[0] not in verbs
                written = sentence[run[first].start : run[last].end]
                # A capital that only opens the sentence is weak evidence.
                opens = run[first] is words[0] and written[1:].islower()
                spellings[phrase][written.lower() if opens else written] += 1 if opens else 2
    usual = Counter(
        phrase
        for words in corpus
        for run in _runs(words, function_words, bridges)
        for _, _, phrase in _phrases(run)
        if phrase in counts
    )

    shown = {phrase: spellings[phrase].most_common(1)[0][0] for phrase in counts if whole[phrase]}
    size, general_size = (sum(map(len, side)) + 1 for side in (text, corpus))
    ranked = []
    for forms in _families(shown, language):
        count, tf, before = (sum(counter[form] for form in forms) for counter in (counts, whole, usual))
        form = next(form for form in forms if counts[form] >= _DICTIONARY_FORM * count / len(forms))
        idf = math.log(count / size / (before / general_size + _unseen_share(form, general_size)))
        if count > 1 and idf > 0 and _may_be_term(shown[form], language):
            weight = _NAME if shown[form].istitle() and not shown[form].isupper() else 1
            ranked.append(Ranked(shown[form], weight * (tf / count) ** _WHOLENESS * math.log1p(tf) * idf))
    return sorted(ranked, key=lambda term: (-term.score, term.text))


def _unseen_share(phrase: Phrase, general_size: int) -> float:
    """How common a phrase may be although the corpus lacks it. Long words are rare (Zipf)."""
    return min(1 / general_size, 0.01 / len("".join(phrase)) ** 2)


def _function_words(text: list[list[Word]], corpus: list[list[Word]], language: Language) -> frozenset[str]:
    if language.code == "en":
        return _ENGLISH_FUNCTION_WORDS
    counts = Counter(word.key for words in corpus for word in words)
    longest = math.inf
    if counts.total() < _ENOUGH_WORDS:
        # The text's own commonest words include its main terms, but those are seldom short.
        counts.update(word.key for words in text for word in words)
        longest = 1 if language.code in cjk.LANGUAGES else 3
    least = max(_COMMON * counts.total(), _FEWEST_USES)
    return frozenset(key for key, count in counts.items() if count > least and len(key) <= longest)


def _has_content(key: str, function_words: frozenset[str]) -> bool:
    return key not in function_words and is_lettered(key)


def _bridges(text: list[list[Word]], function_words: frozenset[str]) -> set[Phrase]:
    """Fixed phrases around a function word: "shortness" is nearly always "shortness of breath"."""
    counts = Counter(word.key for words in text for word in words)
    triples = Counter(
        (before.key, word.key, after.key)
        for words in text
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        if word.key in function_words
    )
    return {
        triple
        for triple, count in triples.items()
        if count > max(2, _FIXED * counts[triple[0]])
        and all(_has_content(key, function_words) for key in triple[::2])
    }


def _runs(words: list[Word], function_words: frozenset[str], bridges: set[Phrase]) -> Iterator[list[Word]]:
    keys = tuple(word.key for word in words)
    inside = [
        _has_content(key, function_words) or keys[at - 1 : at + 2] in bridges for at, key in enumerate(keys)
    ]
    for content, run in groupby(range(len(words)), inside.__getitem__):
        if content:
            yield [words[at] for at in run]


def _phrases(run: list[Word]) -> Iterator[tuple[int, int, Phrase]]:
    keys = tuple(word.key for word in run)
    for first in range(len(run)):
        for last in range(first, min(first + LONGEST_PHRASE, len(run))):
            yield first, last, keys[first : last + 1]


def _families(shown: dict[Phrase, str], language: Language) -> Iterator[list[Phrase]]:
    """The phrases that one glossary entry would match, the dictionary form first."""
    keys = {phrase: term_key(tokenize(text, language), language) for phrase, text in shown.items()}
    ordered = sorted(set(keys.values()))
    families = defaultdict(list)
    for phrase in sorted(shown, key=lambda phrase: len(keys[phrase])):
        families[matching_keys(shown[phrase], ordered, language)[-1]].append(phrase)
    yield from families.values()


def matching_keys(text: str, keys: Sequence[str], language: Language) -> list[str]:
    """Those of the sorted glossary keys that match the whole text: its own, then its dictionary form's."""
    tokens = tokenize(text, language)
    return [
        key
        for first, last, key, inflected in occurrences(tokens, keys, language)
        if (first, last + 1) == (0, len(tokens)) and not (inflected and text[-1].isupper())
    ]


def _may_be_term(text: str, language: Language) -> bool:
    return len(text) > 1 and not (language.code == "en" and _ENGLISH_NON_NOUN.search(text))
