"""The engine: it drafts plain text, and learns from each edit."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np

from dragoman.alignment.words import align_pair
from dragoman.engine import lessons, moses, training
from dragoman.engine.base import VERSION, Base
from dragoman.engine.corpus import Text, usable
from dragoman.engine.drafts import Draft, Lesson, Span, Term
from dragoman.engine.live import WINDOW, Live
from dragoman.engine.reading import cut, read_part, read_source
from dragoman.engine.recipe import Recipe
from dragoman.engine.searching import Decoders, Search, limits_of
from dragoman.engine.writing import Step, read_steps, usual_zero, write
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.threads import SharedLock
from dragoman.progress import Progress, silent, track
from dragoman.search import features
from dragoman.search.inputs import LONGEST
from dragoman.text.languages import Language
from dragoman.text.tokens import Token, tokenize
from dragoman.tuning.lists import Lists
from dragoman.tuning.risk import minimise_risk

S = dict(every=25, caution=20.0, steps=8, window=500)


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
        return Engine(training.train(pairs, source, target, tune, recipe or Recipe(), jobs, progress))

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
        steps, score, zero = [], 0.0, ""
        # The lock is held for a part at a time, so that a long text never keeps an edit waiting.
        for start, end in cut(tokens, terms):
            with self._lock.reading(), self._search(text, tokens, start, end, terms, fast) as search:
                if fast or not self.recipe.consensus:
                    found, chosen = search.decoder.best(1), 0
                else:
                    found, chosen = search.sample[0], search.consensus()
                steps += self._steps(search, found.paths, chosen)
                score += float(found.scores[chosen])
                zero = zero or self._zero(steps)
        return write(text, steps, zero, self._live, score)

    def alternatives(
        self, text: str, n: int, *, terms: Sequence[Term] = (), fast: bool = False
    ) -> list[Draft]:
        """The `n` distinct translations that the model scores highest, with their features."""
        tokens = read_source(text, self._live)
        best: list[tuple[float, list[Step], Array]] = [(0.0, [], np.zeros(features.COUNT))]
        zero = ""
        for start, end in cut(tokens, terms):
            with self._lock.reading(), self._search(text, tokens, start, end, terms, fast) as search:
                found = search.decoder.best(n)
                values = search.decoder.features(found.paths)
                steps = [self._steps(search, found.paths, path) for path in range(found.paths.rows)]
                zero = zero or self._zero(steps[0])
            sums = np.add.outer([score for score, _, _ in best], found.scores)
            rows, paths = np.unravel_index(np.argsort(-sums, axis=None, kind="stable")[:n], sums.shape)
            best = [
                (float(sums[row, path]), best[row][1] + steps[path], best[row][2] + values[path])
                for row, path in zip(rows, paths, strict=True)
            ]
        drafts: dict[str, Draft] = {}
        for score, path_steps, path_values in best:
            draft = write(text, path_steps, zero, self._live, score)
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
            read = functools.partial(read_part, tokens, 0, len(tokens), (), self._live, within=True)
            limits = limits_of(self.recipe, False)._replace(margin=1e9)
            with self._decoders.search((text, span), read, self._live.models, limits) as search:
                paths = search.decoder.best(n + 1).paths
                found = [self._steps(search, paths, path) for path in range(paths.rows)]
                zero = self._zero(found[0])
        texts = (write(text, steps, zero, self._live, within=True).text for steps in found)
        return [choice for choice in dict.fromkeys(texts) if choice and (choice != phrase or len(found) > 1)][
            :n
        ]

    @property
    def weights(self) -> dict[str, float]:
        return dict(zip(features.NAMES, self._live.models.weights.tolist(), strict=True))

    def study(self, source: str, target: str, *, terms: Sequence[Term] = (), tuning: bool = True) -> Lesson:
        """Work out what an edit teaches, without learning it. Without `tuning` it is not drafted."""
        return self._study(source, target, terms, tuning=tuning and self.recipe.adapt)

    def _study(self, source: str, target: str, terms: Sequence[Term], tuning: bool) -> Lesson:
        f, e = self._read(source, target)
        if not len(usable(f, e)):
            return lessons.NOTHING
        tokens = read_source(source, self._live)
        evidence = weights = b""
        with self._lock.reading():
            live = self._live
            links, _ = align_pair(
                live.aligner, f.side.signs[f.sentences.values], e.side.signs[e.sentences.values]
            )
            # A sentence that the model has seen would teach tuning to trust long phrases blindly.
            if tuning and len(tokens) <= LONGEST and not live.has_seen(f):
                with self._search(source, tokens, 0, len(tokens), terms, False) as search:
                    evidence = lessons.write_evidence(search.scored(training.literals(e)))
            due = tuning and (live.index.living + 1) % S["every"] == 0
            lists = [*live.evidence.values()][-S["window"] :] if due else []
            old_weights = live.models.weights
        if lists:
            lists += [lessons.read_evidence(evidence)] if evidence else []
            tuned = minimise_risk(
                Lists.of(lists), old_weights, training.tunable(self.recipe), S["caution"], S["steps"]
            )
            weights = lessons.write_weights(tuned)
        return Lesson(VERSION, lessons.write_alignment(links, []), evidence, weights)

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

    def restudy(
        self,
        pairs: Sequence[tuple[str, str]],
        *,
        terms: Callable[[str], Sequence[Term]] | None = None,
        progress: Progress = silent,
    ) -> list[Lesson]:
        """Fresh lessons for edits in this order, from the base and these pairs alone."""
        pupil, found = self.frozen(), []
        for number, (source, target) in enumerate(track(pairs, "Learning the edits", progress)):
            tuning = self.recipe.adapt and number >= len(pairs) - WINDOW
            found.append(pupil._study(source, target, terms(source) if terms and tuning else (), tuning))
            pupil.teach(str(number), source, target, found[-1])
        return found

    def align(self, source: str, target: str) -> list[tuple[Span, Span]]:
        """Which words of a pair translate which."""
        f, e = self._read(source, target)
        if not len(usable(f, e)):
            return []
        with self._lock.reading():
            links, _ = align_pair(
                self._live.aligner, f.side.signs[f.sentences.values], e.side.signs[e.sentences.values]
            )
        sources, targets = read_source(source, self._live), tokenize(target, self.target)
        return [(sources[link >> 16][2:], targets[link & 0xFFFF][2:]) for link in links.tolist()]

    def unknown_words(self, text: str) -> list[str]:
        with self._lock.reading():
            return [
                token.text for token in read_source(text, self._live) if not self._live.source.find(token.key)
            ]

    def frequency(self, key: str) -> int:
        """How often the baseline's source has a word."""
        return int(self.base.parts.source_words.counts[self.base.source_ids.get(key, 0)])

    @functools.cached_property
    def source_tokens(self) -> int:
        return int(self.base.parts.source_words.counts.sum())

    def _read(self, source: str, target: str) -> tuple[Text, Text]:
        return Text.read([source], self.source), Text.read([target], self.target)

    def _search(
        self, text: str, tokens: Sequence[Token], start: int, end: int, terms: Sequence[Term], fast: bool
    ) -> AbstractContextManager[Search]:
        read = functools.partial(read_part, tokens, start, end, terms, self._live)
        return self._decoders.search(
            (text, start, tuple(terms)), read, self._live.models, limits_of(self.recipe, fast)
        )

    def _steps(self, search: Search, paths: Ragged, path: int) -> list[Step]:
        chosen = search.decoder.steps(paths, path)
        values = search.decoder.options.values[chosen]
        confidences = np.exp(values[:, features.FORWARD_PHRASE] / 2) * (values[:, features.COPIED_WORD] == 0)
        return read_steps(search.part, search.decoder.options, chosen, confidences.tolist(), self._live)

    def _zero(self, steps: Sequence[Step]) -> str:
        if self.digits is None and any(word.is_number for step in steps for word in step.words):
            return usual_zero(self._live)
        return self.digits or ""
