"""Training, tuning and testing recipes on one corpus, sharing all that they have in common."""

import functools
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks import corpora
from dragoman.engine import training
from dragoman.engine.alignments import Aligned, align_corpus
from dragoman.engine.base import Base
from dragoman.engine.building import build
from dragoman.engine.corpus import Text
from dragoman.engine.engine import Engine
from dragoman.engine.extras import Extras
from dragoman.engine.punctuation import MARKS
from dragoman.engine.recipe import Recipe
from dragoman.engine.second_pass import tune_second_pass
from dragoman.formats.speech import read_utterances
from dragoman.kernels.ragged import Array
from dragoman.text.languages import language
from dragoman.text.tokens import tokenize
from dragoman.text.transcripts import pack, unpack

SPEECH = "es-en-asr"
ALIGNERS = ("ibm5", "linking")
_TUNING_SIZE = 1000
_SEED_ROUNDS = 3

Sentences = list[tuple[str, tuple[str, ...]]]  # sources, each with its references


@dataclass(frozen=True)
class Trial:
    recipe: Recipe
    input: Literal["text", "unpunctuated", "lattices"] = "text"
    # "other" is unlike the test set. "half" is like it, and as large as "other".
    tuning: Literal["all", "half", "other"] = "all"


class Result(NamedTuple):
    drafts: list[str]
    seconds: float  # of CPU, to translate


class Lab:
    def __init__(self, data: Path, name: str, usual: Recipe, limit: int | None) -> None:
        """`usual` is the corpus's full system, whose weights every trial with its tuner starts from."""
        self._name, self._usual, self._folder = name, usual, data / name
        self._languages = language(name[:2]), language("en")
        self._few = limit and limit // 10
        if name == SPEECH:
            parts = [self._read(stem, "es") for stem in ("train", "callhome-devtest", "fisher-dev2")]
            self._train = [(source, references[0]) for part in parts for source, references in part][:limit]
        else:
            self._train = corpora.load(data, name, limit).train
        # Bound to this lab, and small, so that old models are freed.
        self._aligned = functools.lru_cache(3)(self._align)
        self._built = functools.lru_cache(2)(self._build)
        self._tuned = functools.cache(self._tune)
        self.run = functools.cache(self._run)

    def _read(self, stem: str, suffix: str) -> Sentences:
        sources = corpora.read_lines(self._folder / f"{stem}.{suffix}")
        if suffix == "plf":
            sources = [pack(heard) for heard in read_utterances(sources, "plf", stem)]
        references = map(corpora.read_lines, sorted(self._folder.glob(f"{stem}.en*")))
        return list(zip(sources, zip(*references, strict=True), strict=True))

    def _sentences(self, stem: str, form: str) -> Sentences:
        sentences = self._read(stem, "plf" if form == "lattices" else self._name[:2])[: self._few]
        if form == "unpunctuated":
            return [(self._unpunctuated(source), references) for source, references in sentences]
        return sentences

    def _unpunctuated(self, text: str) -> str:
        for token in reversed(tokenize(text, self._languages[0], characters=True)):
            if token.key in MARKS:
                text = text[: token.start] + text[token.end :]
        return text

    @functools.cached_property
    def references(self) -> list[tuple[str, ...]]:
        return [references for _, references in self._sentences("test", "text")]

    def _tuning_set(self, trial: Trial) -> Sentences:
        if self._name == SPEECH and trial.tuning == "other":
            return _spread(self._sentences("callhome-evltest", "text"))
        sentences = _spread(self._sentences("dev", trial.input))
        if trial.tuning == "other":
            return sorted(sentences, key=lambda sentence: len(sentence[0]))[: len(sentences) // 2]
        return sentences[::2] if trial.tuning == "half" else sentences

    def _align(self, recipe: Recipe) -> Aligned:
        return align_corpus(self._train, *self._languages, recipe)[0]

    def _corpus(self, recipe: Recipe) -> Aligned:
        """Most recipes' alignments are some of the full system's."""
        punctuation = "remove" if recipe.punctuation == "remove" else "keep"
        wanted = Recipe(aligners=recipe.aligners, segmentation=recipe.segmentation, punctuation=punctuation)
        whole = replace(wanted, aligners=ALIGNERS, segmentation=self._usual.segmentation)
        first_units = "characters" if whole.segmentation == "both" else "words"
        if recipe.aligners[0] != ALIGNERS[0] or recipe.segmentation not in (first_units, whole.segmentation):
            return self._aligned(wanted)
        corpus = self._aligned(whole)
        others = [
            other
            for number, other in enumerate(corpus.others, 1)
            if ALIGNERS[number % 2] in recipe.aligners and (number < 2 or recipe.segmentation != first_units)
        ]
        return corpus._replace(others=tuple(others))

    def _build(self, recipe: Recipe) -> Base:
        return build(self._corpus(recipe), *self._languages, recipe)

    def _base(self, recipe: Recipe, weights: Array | None) -> Base:
        usual = self._usual
        punctuation = "remove" if recipe.punctuation == "remove" else "keep"
        plain = replace(
            _first_pass(recipe), reordering=usual.reordering, window=usual.window, punctuation=punctuation
        )
        base, corpus = self._built(plain), self._corpus(recipe)
        source, target = (
            corpus.source.words(base.source_ids.__getitem__),
            corpus.target.words(base.target_ids.__getitem__),
        )
        extras = Extras.train(
            recipe, source, base.source_ids, target, corpus.target, base.parts.target_classes
        )
        parts = base.parts._replace(extras=extras, weights=base.parts.weights if weights is None else weights)
        return replace(base, recipe=recipe, parts=parts)

    @functools.cached_property
    def _seed(self) -> Array:
        base = self._base(self._usual, None)
        base = replace(base, recipe=replace(self._usual, tuning_rounds=_SEED_ROUNDS))
        return training.tune(base, self._tuning_set(Trial(self._usual))).parts.weights

    def _tune(self, trial: Trial) -> Array:
        # A trial of tuning sets must not start from weights that have seen another.
        seeded = trial.recipe.tuner == self._usual.tuner and trial.tuning == "all"
        base = self._base(trial.recipe, self._seed if seeded else None)
        if trial.tuning != "all":
            base = replace(
                base, recipe=replace(base.recipe, tuning_rounds=base.recipe.tuning_rounds + _SEED_ROUNDS)
            )
        return training.tune(base, self._tuning_set(trial)).parts.weights

    def _run(self, trial: Trial) -> Result:
        form = "text" if trial.input == "lattices" else trial.input
        base = self._base(trial.recipe, self._tuned(Trial(_first_pass(trial.recipe), form, trial.tuning)))
        utterances = [
            (unpack(source), training.literals(Text.read(references, base.target)))
            for source, references in self._tuning_set(trial)
        ]
        engine = Engine(tune_second_pass(base, utterances, training.tunable(trial.recipe)))
        sources = [source for source, _ in self._sentences("test", trial.input)]
        start = time.process_time()
        if self._name == SPEECH:
            drafts = [engine.translate_speech(unpack(source)).text for source in sources]
        else:
            drafts = [engine.translate(source).text for source in sources]
        return Result(drafts, time.process_time() - start)


def _first_pass(recipe: Recipe) -> Recipe:
    return replace(recipe, rescoring=(), truecaser_order=0)


def _spread(sentences: Sentences) -> Sentences:
    return sentences[:: -(-len(sentences) // _TUNING_SIZE)]
