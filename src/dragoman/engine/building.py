"""Estimating a base from a corpus: align the words, then count phrases, n-grams and orders."""

import functools

import numpy as np

from dragoman.alignment.classes import cluster
from dragoman.alignment.lexicon import Lexicon, count_pairs
from dragoman.engine.alignments import Aligned
from dragoman.engine.base import Base, Parts
from dragoman.engine.corpus import bitext, fingerprints
from dragoman.engine.extras import Extras
from dragoman.engine.recipe import Recipe
from dragoman.engine.spelling import train_transliterator
from dragoman.engine.style import Style
from dragoman.engine.vocabulary import RESERVED, WordList
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.tables import COUNT, new_table
from dragoman.kernels.threads import ALONE, Crew
from dragoman.lm.kneser_ney import LanguageModel
from dragoman.lm.transliteration import Transliterator
from dragoman.phrases.classes import train_class_pairs
from dragoman.phrases.extraction import Bitext
from dragoman.phrases.order import train_order
from dragoman.phrases.table import PhraseTable
from dragoman.progress import Progress, silent
from dragoman.search import features
from dragoman.search.inputs import Words, fill_streams
from dragoman.text.languages import Language

_FOR_ORDER = 1000  # source words, under which the order models cannot keep words near their places
_LARGE = 2_000_000  # source words, past which what was seen once is mostly pruned
_HUGE = 6_000_000  # past which memory allows only one language model to be counted at a time


def build(
    corpus: Aligned,
    source: Language,
    target: Language,
    recipe: Recipe,
    like: Base | None = None,
    crew: Crew = ALONE,
    progress: Progress = silent,
) -> Base:
    """A base with untuned weights. Given a base of most of the same corpus, `like`, it takes over
    the word classes and order models, so that the same weights suit both."""
    summed = corpus.summed()
    if like is None:
        source_words, target_words = (WordList.of(piece.key for piece in side.pieces) for side in summed[:2])
    else:
        source_words, target_words = like.parts.source_words, like.parts.target_words
    source_ids, target_ids = source_words.ids(), target_words.ids()
    text = bitext(*corpus[:3], source_ids.__getitem__, target_ids.__getitem__)
    target_text = Ragged(text.target.values["word"].copy(), text.target.starts)
    source_words, target_words = _counted(source_words, text.source), _counted(target_words, target_text)
    words = len(text.source.values)

    def learn_source() -> tuple[Array, Array]:
        if like:
            return like.parts.source_classes, like.parts.order
        classes = _classes(text.source, source_words, recipe.classes)
        return classes, train_order(text, classes)

    def learn_target() -> tuple[Array, list[LanguageModel]]:
        classes = like.parts.target_classes if like else _classes(target_text, target_words, recipe.classes)
        streams = to_streams(text, source_words.signs, Words(target_words.signs, classes))
        return classes, _language_models(streams, len(target_words.keys), recipe, words, crew)

    def learn_spelling() -> Transliterator:
        if like:
            return like.parts.transliterator
        if recipe.transliterate and source.script != target.script:
            return train_transliterator(text, source_words, target_words)
        return Transliterator.train([])

    # The longest steps come first, so that no thread is left to finish one alone.
    source_task, spelling_task = crew.start(learn_source), crew.start(learn_spelling)
    style_task = crew.start(Style.learn, corpus.target, text.target, target_words.keys)
    target_task = functools.cache(crew.start(learn_target))
    phrase_text = (
        bitext(*summed[:3], source_ids.__getitem__, target_ids.__getitem__) if corpus.others else text
    )
    lexicon, _ = count_pairs(
        new_table(0, COUNT), 0, *summed.source.side, *summed.target.side, summed.links, 1
    )
    if words > _LARGE:
        progress("Learning word order", 0, 1)
        target_task()  # so that its counts are gone before the table's come
    table = PhraseTable.train(
        phrase_text,
        recipe.phrase_length,
        Lexicon.of(lexicon),
        source_words.signs,
        target_words.signs,
        crew,
        progress,
        words > _LARGE,
    )
    progress("Learning word order", 0, 1)
    (source_classes, order), (target_classes, (word_lm, class_lm, pair_lm)) = source_task(), target_task()
    transliterator, style = spelling_task(), style_task()
    progress("Learning word order", 1, 1)
    class_pairs = new_table(0, COUNT)
    if recipe.class_phrases:
        class_pairs = train_class_pairs(phrase_text, recipe.phrase_length, source_classes, target_classes)
    extras = Extras.train(recipe, text.source, source_ids, target_text, corpus.target, target_classes)
    # Backoff characters stand in the other alignments alone, and must count as known.
    source_words.counts[phrase_text.source.values[source_words.counts[phrase_text.source.values] == 0]] = 1
    parts = Parts(
        source_words,
        target_words,
        source_classes,
        target_classes,
        lexicon,
        corpus.jumps,
        table,
        class_pairs,
        (word_lm, class_lm, pair_lm),
        order,
        transliterator,
        style,
        np.sort(fingerprints(corpus.source)),
        _first_weights(recipe, words),
        extras,
    )
    return Base(source, target, recipe, parts)


def _language_models(
    streams: list[Ragged], vocabulary: int, recipe: Recipe, words: int, crew: Crew
) -> list[LanguageModel]:
    sizes = vocabulary, recipe.classes + len(RESERVED) + 1, len(RESERVED)

    def train(n: int) -> LanguageModel:
        order = lm_orders(recipe)[n]
        return LanguageModel.train(
            streams[n] if order else Ragged.of([]), order or 1, sizes[n], words > _LARGE
        )

    return list(crew.map(train, range(len(streams)), at_once=None if words < _HUGE else 1))


def _first_weights(recipe: Recipe, words: int) -> Array:
    weights = features.DEFAULT_WEIGHTS.copy()
    if words < _FOR_ORDER:
        weights[features.DISTORTION] = -0.25
    weights[np.isin(features.NAMES, recipe.without)] = 0
    return weights


def lm_orders(recipe: Recipe) -> tuple[int, int, int]:
    return recipe.lm_order, recipe.class_lm_order, recipe.bilingual_lm_order


def to_streams(text: Bitext, source_signs: Array, target: Words) -> list[Ragged]:
    """The target sentences as each language model sees them."""
    streams = np.empty((features.STREAMS, len(text.target.values)), np.int32)
    fill_streams(text, source_signs, target, streams)
    return [Ragged(stream, text.target.starts) for stream in streams]


def _counted(words: WordList, text: Ragged) -> WordList:
    return words._replace(counts=np.bincount(text.values, minlength=len(words.keys)).astype(np.int32))


def _classes(text: Ragged, words: WordList, classes: int) -> Array:
    """Words seen once are clustered as one, and lend their class to words not yet seen."""
    stand_in = np.where(np.append(words.counts, 0) > 1, np.arange(len(words.keys) + 1), 0)
    return (cluster(text.mapped(stand_in), len(words.keys), classes)[stand_in] + len(RESERVED)).astype(
        np.int32
    )
