"""The engine: it drafts plain text, and learns from each edit."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np

from dragoman.engine import lessons, moses, second_pass, training
from dragoman.engine.base import VERSION, Base
from dragoman.engine.batches import Batch, join_parts, read_batches
from dragoman.engine.completion import continue_part, part_reached, read_typing
from dragoman.engine.corpus import Text, usable
from dragoman.engine.drafts import Draft, Lesson, Span, Term
from dragoman.engine.extras import SPEECH
from dragoman.engine.live import WINDOW, Live
from dragoman.engine.reading import cut, read_part, read_source
from dragoman.engine.recipe import Recipe
from dragoman.engine.searching import Decoders, Search, limits_of, limits_of_draft
from dragoman.engine.sources import read_sources, source_tokens
from dragoman.engine.steps import Step, read_steps
from dragoman.engine.studying import link_pair, study
from dragoman.engine.writing import write
from dragoman.kernels.ragged import Array
from dragoman.kernels.threads import Crew, SharedLock
from dragoman.progress import Progress, silent
from dragoman.search import features
from dragoman.search.inputs import IBM, LONGEST
from dragoman.search.paths import Picks, Translations
from dragoman.text.keys import NUMBER
from dragoman.text.languages import Language
from dragoman.text.numbers import NumberStyle
from dragoman.text.tokens import Token, tokenize
from dragoman.text.transcripts import best_transcripts

_NEARLY = 4.0  # log odds


class Engine:
    """Any number of threads may draft while one teaches."""

    VERSION = VERSION
    WINDOW = WINDOW

    def __init__(self, base: Base) -> None:
        self.base, self.source, self.target, self.recipe = base, base.source, base.target, base.recipe
        self.digits: str | None = None  # the zero of the digits to write; by default, the edits' own
        self._live = Live(base)
        self._lock = SharedLock()
        self._decoders = Decoders()

    @staticmethod
    def train(
        pairs: Sequence[tuple[str, str]],
        source: Language,
        target: Language,
        *,
        tune: training.Tuning | None = None,
        recipe: Recipe | None = None,
        jobs: int = 1,
        progress: Progress = silent,
    ) -> "Engine":
        """`tune` holds sources with their references, and is kept out of the model."""
        with Crew(jobs) as crew:
            return Engine(training.train(pairs, source, target, tune, recipe or Recipe(), crew, progress))

    def save(self, folder: Path) -> None:
        """Save the base."""
        self.base.save(Path(folder))

    @staticmethod
    def load(folder: Path) -> "Engine":
        return Engine(Base.load(Path(folder)))

    def save_live(self, folder: Path) -> None:
        """Save a snapshot of what has been taught. It holds the words of retracted edits too."""
        with self._lock.reading():
            self._live.save(Path(folder))

    def load_live(self, folder: Path) -> None:
        live = Live.load(self.base, Path(folder))
        with self._lock.writing():
            self._live = live

    def export_moses(
        self, folder: Path, pairs: Sequence[tuple[str, str]], progress: Progress = silent
    ) -> None:
        """Write a model for the Moses decoder. `pairs` are those trained on and those taught."""
        with self._lock.reading():
            moses.write_model(self._live, pairs, Path(folder), progress)

    def frozen(self) -> "Engine":
        """An engine with the same base, and nothing taught."""
        engine = Engine(self.base)
        engine.digits = self.digits
        return engine

    def translate(self, text: str, *, terms: Sequence[Term] = (), fast: bool = False) -> Draft:
        tokens = read_source(text, self._live)
        steps, score = self._translate_parts(text, tokens, cut(tokens, terms), terms, fast)
        return self._write(text, steps, self._numbers(tokens), score)

    def translate_all(
        self, texts: Iterable[tuple[str, Sequence[Term]]], *, fast: bool = False, jobs: int = 1
    ) -> Iterator[Draft]:
        """What `translate` gives for each text with its terms. It reads ahead, so a draft may miss an edit.

        Unless the recipe rescores, other threads only search, and so they seldom want the interpreter.
        """

        def search(batch: Batch) -> tuple[Batch, Picks | None]:
            if not batch.parts:
                return batch, None
            with self._lock.reading():
                limits = limits_of_draft(self._live, fast)
                with self._decoders.search(lambda: batch.parts, self._live.models, limits) as done:
                    return batch, done.drafts

        with Crew(jobs) as crew:
            if self._rescores(fast):
                yield from crew.map(lambda it: self.translate(it[0], terms=it[1]), texts)
                return
            searched = crew.map(search, read_batches(texts, self._live, self._lock))
            for text, tokens, steps, score in join_parts(searched, self._live, self._lock):
                yield self._write(text, steps, self._numbers(tokens), score)

    def _rescores(self, fast: bool) -> bool:
        return bool(self.recipe.rescoring) and not fast

    def translate_speech(
        self,
        transcripts: Sequence[tuple[str, float]],
        *,
        terms: Callable[[str], Sequence[Term]] = lambda text: (),
        fast: bool = False,
    ) -> Draft:
        """Translate what a recogniser may have heard, given with log scores. The draft's source is the
        transcript that was chosen."""
        ranked = best_transcripts(transcripts, self.recipe.transcripts)
        tokens = {text: read_source(text, self._live) for text, _ in ranked}
        found_terms = {text: terms(text) for text in tokens}
        kept = second_pass.searchable(ranked, tokens)
        if len(kept) < 2:
            return self.translate(ranked[0].text, terms=found_terms[ranked[0].text], fast=fast)

        def search_for(text: str) -> AbstractContextManager[Search]:
            return self._search(text, tokens[text], 0, len(tokens[text]), found_terms[text], fast)

        with self._lock.reading():
            lists = second_pass.list_utterance(kept, search_for, self.base)
            number, row = second_pass.choose(lists, self.base, self._live.models.weights, SPEECH)
            text, found = kept[number].text, lists[number].found
            with search_for(text) as search:  # the same graph again, in which to read the path
                (steps,) = self._steps(search, found, [row])
        return self._write(text, steps, self._numbers(tokens[text]), float(found.scores[row]))

    def _translate_parts(
        self,
        text: str,
        tokens: Sequence[Token],
        parts: Sequence[tuple[int, int]],
        terms: Sequence[Term],
        fast: bool,
    ) -> tuple[list[Step], float]:
        steps, score = [], 0.0
        # The lock is held for a part at a time, so that a long text never keeps an edit waiting.
        for start, end in parts:
            with self._lock.reading(), self._search(text, tokens, start, end, terms, fast) as search:
                picks = second_pass.rescore(search, self.base) if self._rescores(fast) else search.drafts
                steps += read_steps([search.part], picks, self._live)[0]
                score += float(picks.scores[0])
        return steps, score

    def complete(self, text: str, prefix: str, *, terms: Sequence[Term] = ()) -> Draft:
        """The best translation that starts with `prefix`, which may end in half a word."""
        tokens, typing = read_source(text, self._live), read_typing(prefix, self._live)
        if not typing.tokens and not typing.begun:
            draft = self.translate(text, terms=terms)
            return (
                dataclasses.replace(draft, text=prefix + draft.text, phrases=(), links=())
                if prefix
                else draft
            )
        if not tokens:
            return Draft(text, prefix)
        numbers = self._numbers(tokens)
        with self._lock.reading():
            parts, first = part_reached(tokens, typing, terms, self._live)
            with self._continuing(text, tokens, *parts[0], terms) as search:
                steps = continue_part(search, typing, first, numbers, self._live)
        steps += self._translate_parts(text, tokens, parts[1:], terms, fast=True)[0]
        return write(text, steps, numbers, self._live)

    def _continuing(
        self, text: str, tokens: Sequence[Token], start: int, end: int, terms: Sequence[Term]
    ) -> AbstractContextManager[Search]:
        # Typing may leave gaps anywhere, so the window counts only untranslated words.
        limits = limits_of(self.recipe, False)._replace(constraint=IBM, window=max(self.recipe.window, 1))
        return self._decoders.search(
            lambda: [read_part(tokens, start, end, terms, self._live)],
            self._live.models,
            limits,
            (text, start, tuple(terms), "typed"),
        )

    def alternatives(
        self, text: str, n: int, *, terms: Sequence[Term] = (), fast: bool = False
    ) -> list[Draft]:
        """The `n` distinct translations that the model scores highest, with their features."""
        tokens = read_source(text, self._live)
        best: list[tuple[float, list[Step], Array]] = [(0.0, [], np.zeros(features.COUNT))]
        numbers = self._numbers(tokens)
        for start, end in cut(tokens, terms):
            with self._lock.reading(), self._search(text, tokens, start, end, terms, fast) as search:
                found = search.decoder.best(n)
                values = search.decoder.features(found.paths)
                steps = self._steps(search, found, range(found.paths.rows))
            sums = np.add.outer([score for score, _, _ in best], found.scores)
            rows, paths = np.unravel_index(np.argsort(-sums, axis=None, kind="stable")[:n], sums.shape)
            best = [
                (float(sums[row, path]), best[row][1] + steps[path], best[row][2] + values[path])
                for row, path in zip(rows, paths, strict=True)
            ]
        drafts: dict[str, Draft] = {}
        for score, path_steps, path_values in best:
            draft = self._write(text, path_steps, numbers, score)
            named = dict(zip(features.NAMES, path_values.tolist(), strict=True))
            drafts.setdefault(draft.text, dataclasses.replace(draft, features=named))
        return list(drafts.values())

    def choices(self, text: str, span: Span, n: int) -> list[str]:
        """Translations of a span of a text, best first."""
        tokens = [
            token for token in read_source(text, self._live) if span[0] < token.end and token.start < span[1]
        ]
        if not 0 < len(tokens) <= LONGEST:
            return []
        phrase = text[tokens[0].start : tokens[-1].end]
        with self._lock.reading():
            part = read_part(tokens, 0, len(tokens), (), self._live, within=True)
            limits = limits_of(self.recipe, False)._replace(margin=1e9)
            with self._decoders.search(lambda: [part], self._live.models, limits) as search:
                best = search.decoder.best(3 * n)
                found = self._steps(search, best, range(best.paths.rows))
        # Phrases that someone wrote come freely, and patchworks only if they are about as good as the best.
        found = [
            steps
            for steps, score in zip(found, best.scores, strict=True)
            if len(steps) == 1 or score > best.scores[0] - _NEARLY
        ]
        numbers = self._numbers(tokens)
        texts = (write(text, steps, numbers, self._live, within=True).text for steps in found)
        return [choice for choice in dict.fromkeys(texts) if choice and choice != phrase][:n]

    @property
    def weights(self) -> dict[str, float]:
        return dict(zip(features.NAMES, self._live.models.weights.tolist(), strict=True))

    def study(self, source: str, target: str, *, terms: Sequence[Term] = (), tuning: bool = True) -> Lesson:
        """Work out what an edit teaches, without learning it. Without `tuning` it moves no weight."""
        f, e = self._read(source, target)
        if not len(usable(f, e)):
            return lessons.NOTHING
        with self._lock.reading():
            studied = study(source, f, e, terms, tuning and self.recipe.adapt, self._live, self._decoders)
        return studied.finish()

    def teach(self, edit: str, source: str, target: str, lesson: Lesson) -> None:
        """Learn an edit as the latest one."""
        f, e = self._read(source, target)
        with self._lock.writing():
            self._live.teach(edit, f, e, lesson)

    def retract(self, edit: str) -> None:
        with self._lock.writing():
            self._live.retract(edit)

    @property
    def taught(self) -> Sequence[str]:
        """The living edits, in order."""
        return list(self._live.edits)

    def align(self, source: str, target: str) -> list[tuple[Span, Span]]:
        """Which words of a pair translate which."""
        f, e = self._read(source, target)
        if not len(usable(f, e)):
            return []
        with self._lock.reading():
            links, _ = link_pair(f, e, self._live)
        sources, targets = source_tokens(source, self.source, self.recipe), tokenize(target, self.target)
        return [(sources[link >> 16][2:], targets[link & 0xFFFF][2:]) for link in links.tolist()]

    def unknown_words(self, text: str) -> list[str]:
        with self._lock.reading():
            return [
                token.text
                for token in source_tokens(text, self.source, self.recipe)
                if not self._live.source.find(token.key)
            ]

    def frequency(self, key: str) -> int:
        """How often the baseline's source has a word."""
        return int(self.base.parts.source_words.counts[self.base.source_ids.get(key, 0)])

    @functools.cached_property
    def source_tokens(self) -> int:
        return int(self.base.parts.source_words.counts.sum())

    def _read(self, source: str, target: str) -> tuple[Text, Text]:
        return _read_pair(source, target, self.source, self.target, self.recipe)

    def _search(
        self, text: str, tokens: Sequence[Token], start: int, end: int, terms: Sequence[Term], fast: bool
    ) -> AbstractContextManager[Search]:
        return self._decoders.draft(text, tokens, start, end, terms, self._live, fast)

    def _steps(self, search: Search, found: Translations, rows: Sequence[int]) -> list[list[Step]]:
        return read_steps([search.part] * len(rows), search.decoder.picks(found, rows), self._live)

    def _write(self, text: str, steps: Sequence[Step], numbers: NumberStyle, score: float) -> Draft:
        draft, truecaser = write(text, steps, numbers, self._live, score), self.base.parts.extras.truecaser
        return truecaser.recase(draft, self.target) if truecaser else draft

    def _numbers(self, tokens: Sequence[Token]) -> NumberStyle:
        if all(token.key != NUMBER for token in tokens):
            return NumberStyle()
        with self._lock.reading():
            style = self._live.number_style()
        return style._replace(zero=self.digits or style.zero)


@functools.lru_cache(maxsize=1)  # `teach` follows `study`
def _read_pair(source: str, target: str, of: Language, into: Language, recipe: Recipe) -> tuple[Text, Text]:
    return read_sources([source], of, recipe), Text.read([target], into)
