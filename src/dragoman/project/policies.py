"""What a retrain trains on and tunes on, under each way of learning from post-edits."""

import json
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import NamedTuple

from dragoman.errors import InputError
from dragoman.project.baseline import TuningSet
from dragoman.project.store import Store
from dragoman.text.languages import Language
from dragoman.text.tokens import tokenize

Pairs = Sequence[tuple[str, str]]

_TUNING_PAIRS = 500  # the report's first TUNE, if none is given: a tenth of the baseline, up to this many


class Policy(StrEnum):
    SEGMENT = "segment"  # learn each edit at once, apart from the baseline
    REPORT = "report"  # iterative post-editing domain adaptation: split each chunk between TRAIN and TUNE
    WHOLE_CHUNK = "whole-chunk"  # Morgan's variant: retrain and retune on the whole chunk

    @classmethod
    def named(cls, name: str) -> "Policy":
        if name not in list(cls):
            raise InputError(f"Unknown policy {name!r}. The policies are {', '.join(cls)}.")
        return cls(name)

    def check_ratio(self, ratio: float | None) -> None:
        if ratio is not None and self is not Policy.REPORT:
            raise InputError("A ratio applies only to the policy report.")
        if ratio is not None and not 0 <= ratio <= 1:
            raise InputError(f"The ratio is the share that goes to TRAIN, from 0 to 1, not {ratio}.")


@dataclass(frozen=True)
class Schedule:
    """A project's policy, and the retrains that have divided its edits into chunks."""

    policy: Policy = Policy.SEGMENT
    ratio: float = 0.5  # of the pairs without a new word, the share for TRAIN
    rounds: tuple[str, ...] = ()  # the id of each chunk's last edit

    @classmethod
    def of(cls, store: Store) -> "Schedule":
        if not (text := store.setting("schedule")):
            return cls()
        fields = json.loads(text)
        return cls(Policy(fields["policy"]), fields["ratio"], tuple(fields["rounds"]))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def next_round(self, last_edit: str, policy: Policy | None, ratio: float | None) -> "Schedule":
        policy = policy or self.policy
        policy.check_ratio(ratio)
        rounds = () if policy is Policy.SEGMENT else self.rounds
        if policy is not Policy.SEGMENT and last_edit > max(rounds, default=""):
            rounds = (*rounds, last_edit)
        return Schedule(policy, self.ratio if ratio is None else ratio, rounds)

    def has_compiled(self, edit_id: str) -> bool:
        """Whether this edit is part of the base, from which only a retrain can remove it."""
        return edit_id <= max(self.rounds, default="")


class Plan(NamedTuple):
    train: Pairs
    tune: TuningSet | None  # None lets the engine hold out its own
    adapt: bool


def plan(
    schedule: Schedule,
    baseline: Pairs,
    tuning_set: TuningSet,
    edits: Sequence[tuple[str, str, str]],
    language: Language,
) -> Plan:
    """Replay the schedule over the surviving edits, given in order as id, source and target."""
    if schedule.policy is Policy.SEGMENT:
        return Plan(baseline, tuning_set or None, adapt=True)
    train, tune = list(baseline), list(tuning_set)
    if not tune:
        cut = len(train) - min(_TUNING_PAIRS, len(train) // 10)
        train, tune = train[:cut], _for_tuning(train[cut:])
    chunks = list(_chunks(edits, schedule.rounds))
    if schedule.policy is Policy.REPORT:
        return _by_report(train, tune, chunks, schedule.ratio, language)
    train += [pair for chunk in chunks for pair in chunk]
    return Plan(train, _for_tuning(chunks[-1]) if chunks else tune, adapt=False)


def _by_report(
    baseline: Pairs, tuning_set: TuningSet, chunks: Sequence[Pairs], ratio: float, language: Language
) -> Plan:
    """A pair with a word that TRAIN lacked before its chunk joins TRAIN. The ratio deals the rest."""
    train, tune = list(baseline), list(tuning_set)
    sentences = {_keys(source, language) for source, _ in train}
    for chunk in chunks:
        known = set().union(*sentences)
        dealt = 0
        for source, target in chunk:
            keys = _keys(source, language)
            has_new_word = not known.issuperset(keys)
            dealt += not has_new_word
            if has_new_word or int(dealt * ratio) > int((dealt - 1) * ratio):
                train.append((source, target))
                sentences.add(keys)
            else:
                tune.append((source, [target]))
    # A sentence that the model has seen would teach the weights to trust long phrases.
    return Plan(
        train, [sentence for sentence in tune if _keys(sentence[0], language) not in sentences], adapt=False
    )


def _chunks(edits: Sequence[tuple[str, str, str]], rounds: Sequence[str]) -> Iterator[Pairs]:
    start = 0
    for last in rounds:
        end = bisect(edits, last, key=lambda edit: edit[0])
        if end > start:
            yield [(source, target) for _, source, target in edits[start:end]]
        start = end


def _for_tuning(pairs: Pairs) -> list[tuple[str, Sequence[str]]]:
    return [(source, [target]) for source, target in pairs]


def _keys(text: str, language: Language) -> tuple[str, ...]:
    return tuple(token.key for token in tokenize(text, language))
