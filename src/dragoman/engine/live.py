"""What the project's edits have taught. It is a function of the base and the living edits, in order:
taking an edit back leaves no trace that a draft could show."""

import zlib
from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.alignment.lexicon import Lexicon, count_meetings, count_pairs
from dragoman.alignment.words import Aligner
from dragoman.engine import lessons
from dragoman.engine.base import VERSION, Base
from dragoman.engine.building import lm_orders, to_streams
from dragoman.engine.corpus import Text, bitext, fingerprints, usable
from dragoman.engine.drafts import Lesson
from dragoman.engine.style import CASED_SCRIPTS, recent_habits, uncapitalised
from dragoman.engine.vocabulary import Vocabulary, WordList
from dragoman.errors import DamagedModelError
from dragoman.kernels import tables
from dragoman.kernels.ragged import Array, Ragged, offsets
from dragoman.kernels.storage import load_tree, save_tree
from dragoman.lm.counts import NODE, NgramCounts
from dragoman.phrases.extraction import INSTANCE, NUMBER_WORD, TOKEN, Bitext
from dragoman.phrases.index import PLACE, SENTENCE, PhraseIndex
from dragoman.phrases.table import SOURCE_PHRASE
from dragoman.search.decoder import Models
from dragoman.search.inputs import Fluency, Phrases, Words
from dragoman.text.keys import NUMBER
from dragoman.text.numbers import DECIMAL, GROUPING, NumberStyle, shown_mark, zero_of
from dragoman.tuning.lists import Scored

_DIGIT_VOTES = 5
WINDOW = 600  # the latest edits whose alternatives are kept for tuning


class _Entry(NamedTuple):
    """Where a living edit is."""

    sentence: int  # in the index, or -1 if the pair is too long to learn from
    fingerprint: int


class Live:
    def __init__(self, base: Base) -> None:
        self.base = base
        self.is_cased = base.target.script in CASED_SCRIPTS
        self.source = Vocabulary(base.parts.source_words, base.source_ids)
        self.target = Vocabulary(base.parts.target_words, base.target_ids)
        self.index = PhraseIndex.empty()
        self.edits: dict[str, _Entry] = {}  # the living ones, in order
        self.sentence_edits: list[str] = []
        self.forms: list[str] = []
        self.evidence: dict[str, Scored] = {}
        self._retunes: dict[str, Array] = {}
        self._number_marks: dict[str, dict[str, str]] = {GROUPING: {}, DECIMAL: {}}  # by edit
        self._form_ids: dict[str, int] = {}
        self._fingerprints: Counter[int] = Counter()
        self._lexicon, self._lexicon_keys = tables.new_table(0, tables.COUNT), 0
        self._lms = [NgramCounts.empty(order) for order in lm_orders(base.recipe)]
        self._publish()

    def _publish(self) -> None:
        parts = self.base.parts
        lexicon = Lexicon(parts.lexicon, self._lexicon)
        words = Words(self.source.signs, parts.source_classes), self._target_words()
        self.readings: dict[Hashable, tuple[int, int, int, int]] = {}  # source words, as `reading` saw them
        self.aligner = Aligner(lexicon, parts.jumps)
        self.models = Models(
            Phrases(parts.table, self.index, lexicon, *words, self.target.letters, parts.class_pairs),
            Fluency(parts.lms, (self._lms[0], self._lms[1], self._lms[2])),
            parts.order,
            next(reversed(self._retunes.values()), parts.weights),
        )

    def _target_words(self) -> Words:
        return Words(self.target.signs, self.base.parts.target_classes)

    def habits(self, words: Array, forms_wanted: int = 1) -> tuple[Array, Array]:
        """See `recent_habits`."""
        forms, glue = (
            np.full((len(words), forms_wanted), -1, np.int32),
            np.zeros((len(words), 2, 2), np.int32),
        )
        recent_habits(self.index, self.base.parts.style.glue, words, forms, glue)
        return forms, glue

    def number_style(self) -> NumberStyle:
        """That of the latest edits, or else the baseline's digits."""
        forms = self.habits(np.array([NUMBER_WORD], np.int32), _DIGIT_VOTES)[0][0]
        zeros = Counter(zero_of(self.forms[form]) for form in forms.tolist() if form >= 0)
        marks = {kind: next(reversed(shown.values())) for kind, shown in self._number_marks.items() if shown}
        return NumberStyle(zeros.most_common(1)[0][0] if zeros else self.base.parts.style.zero, **marks)

    def has_seen(self, source: Text) -> bool:
        """Whether the baseline or an edit has this one sentence."""
        fingerprint, known = int(fingerprints(source)[0]), self.base.parts.fingerprints
        at = known.searchsorted(fingerprint)
        return self._fingerprints[fingerprint] > 0 or bool(at < len(known) and known[at] == fingerprint)

    def teach(self, edit: str, source: Text, target: Text, lesson: Lesson) -> None:
        if edit in self.edits:
            raise ValueError(f"Edit {edit} has already been taught.")
        if not len(usable(source, target)):
            self.edits[edit] = _Entry(-1, 0)
            return
        links, corrections = lessons.read_alignment(
            lesson, len(source.sentences.values), len(target.sentences.values)
        )
        evidence = lessons.read_evidence(lesson.evidence) if lesson.evidence else None
        if lesson.weights:
            self._retunes[edit] = lessons.read_weights(lesson.weights)
        if evidence:
            self.evidence[edit] = evidence
            if len(self.evidence) > WINDOW:
                del self.evidence[next(iter(self.evidence))]

        text = bitext(source, target, Ragged(links, offsets([len(links)])), self.source.add, self.target.add)
        entry = self.edits[edit] = _Entry(len(self.sentence_edits), int(fingerprints(source)[0]))
        self.sentence_edits.append(edit)
        forms = [
            self._form_id(target, at, piece) for at, piece in enumerate(target.sentences.values.tolist())
        ]
        self.index = self.index.adding(
            entry.sentence, text, forms, corrections, self.base.recipe.phrase_length, len(self.target)
        )
        for at, (word, anchor, _) in enumerate(text.target.values.tolist()):
            if word == NUMBER_WORD and anchor >= 0:
                numbers = (
                    side.pieces[side.sentences.values[n]].text for side, n in ((source, anchor), (target, at))
                )
                if shown := shown_mark(next(numbers), next(numbers), self.base.source.code):
                    self._number_marks[shown[0]][edit] = shown[1]
        self._count(entry, text, 1)

    def retract(self, edit: str) -> None:
        entry = self.edits.pop(edit)
        self.evidence.pop(edit, None)
        self._retunes.pop(edit, None)
        for marks in self._number_marks.values():
            marks.pop(edit, None)
        if entry.sentence >= 0:
            self.index = self.index.forgetting(entry.sentence, len(self.sentence_edits))
            self._count(entry, self.index.pair(entry.sentence), -1)

    def _form_id(self, target: Text, at: int, number: int) -> int:
        piece = target.pieces[number]
        form = piece.text
        if at == 0 or target.pieces[target.sentences.values[at - 1]].key in ".?!":
            form = uncapitalised(form, piece.key)
        if piece.key == NUMBER and form.isascii() and at and not piece.spaced:
            before = [target.pieces[other].text for other in target.sentences.values[max(at - 2, 0) : at]]
            if before[0].isascii() and before[0].isalpha():
                return -1  # "SARS-CoV-2" says nothing about the digits of prose
        if form != piece.text:
            return -1  # a capital here says nothing about the word
        if form not in self._form_ids:
            self._form_ids[form] = len(self.forms)
            self.forms.append(form)
        return self._form_ids[form]

    def _count(self, entry: _Entry, text: Bitext, amount: int) -> None:
        self._fingerprints[entry.fingerprint] += amount
        source, target = text.source.values, text.target.values["word"]
        np.add.at(self.source.counts, source, amount)
        np.add.at(self.target.counts, target, amount)
        self._lexicon, self._lexicon_keys = count_pairs(
            self._lexicon,
            self._lexicon_keys,
            Ragged(np.arange(len(source), dtype=np.int32), text.source.starts),
            self.source.signs[source],
            Ragged(np.arange(len(target), dtype=np.int32), text.target.starts),
            self.target.signs[target],
            text.links,
            amount,
        )
        self._lexicon = tables.table_with_room(
            self._lexicon, self._lexicon_keys + len(source) * len(target) + 1
        )
        lexicon = Lexicon(self.base.parts.lexicon, self._lexicon)
        self._lexicon_keys += count_meetings(
            lexicon, self.source.signs[source], self.target.signs[target], float(amount)
        )
        for number, stream in enumerate(to_streams(text, self.source.signs, self._target_words())):
            if self._lms[number].order:
                self._lms[number] = self._lms[number].counting(stream, amount)
        self._publish()

    def save(self, folder: Path) -> None:
        state = {
            "base": self._base_mark(),
            "source": self.source.grown(),
            "target": self.target.grown(),
            "index": self.index,
            "edits": list(self.edits),
            "entries": np.array(list(self.edits.values()), np.int64),
            "sentence_edits": self.sentence_edits,
            "forms": self.forms,
            "evidence": self.evidence,
            "retunes": self._retunes,
            "number_marks": self._number_marks,
            "lexicon": (self._lexicon, self._lexicon_keys),
            "lms": tuple(self._lms),
        }
        save_tree(folder, VERSION, state)

    @staticmethod
    def load(base: Base, folder: Path) -> "Live":
        records = [tables.INDEX, tables.COUNT, SOURCE_PHRASE, INSTANCE, SENTENCE, TOKEN, PLACE, NODE]
        state = load_tree(
            folder, VERSION, [WordList, PhraseIndex, NgramCounts, Scored], records, mapped=False
        )
        live = Live(base)
        if not isinstance(state, dict) or state["base"] != live._base_mark():
            raise DamagedModelError(f"The snapshot in {folder} was made with another model.")
        live.source.restore(state["source"])
        live.target.restore(state["target"])
        live.index, live.sentence_edits, live.forms = state["index"], state["sentence_edits"], state["forms"]
        live.edits = dict(zip(state["edits"], map(_Entry._make, state["entries"].tolist()), strict=True))
        live.evidence, live._retunes, live._lms = state["evidence"], state["retunes"], list(state["lms"])
        live._lexicon, live._lexicon_keys = state["lexicon"]
        live._number_marks = state["number_marks"]
        live._form_ids = {form: number for number, form in enumerate(live.forms)}
        live._fingerprints = Counter(entry.fingerprint for entry in live.edits.values())
        live._publish()
        return live

    def _base_mark(self) -> str:
        """Differs between bases whose ids or classes differ."""
        parts = self.base.parts
        marked = parts.source_words.signs, parts.target_words.signs, parts.target_classes
        return f"{[zlib.crc32(array.data) for array in marked]} {self.base.recipe.to_toml()}"
