"""Reading a speech recogniser's output: word lattices (PLF) and scored n-best lists."""

import heapq
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Literal, NamedTuple

from dragoman.errors import InputError, LimitError
from dragoman.formats.lines import printable, read_aligned, read_lines
from dragoman.text.transcripts import MOST_TRANSCRIPTS, NOT_WORDS, Transcript, best_transcripts, pack

Kind = Literal["nbest", "plf"]
_SUFFIXES: dict[str, Kind] = {".nbest": "nbest", ".plf": "plf"}

MOST_ARCS = 50_000  # in one lattice
MOST_CHARACTERS = 5_000_000  # in one lattice

_NUMBER = r"[-+]?(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
_WORD = r"""u?(?:'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)")"""
_ARC = re.compile(rf"\(\s*{_WORD}\s*,((?:\s*{_NUMBER}\s*,)++)\s*([0-9]{{1,9}})\s*(?:,\s*)?\)\s*,?\s*")
_OPEN = re.compile(r"\s*\(\s*")
_CLOSE = re.compile(r"\)\s*,?\s*")
_ESCAPE = re.compile(r"\\(.)")
_SEPARATOR = "|||"


class Arc(NamedTuple):
    word: str
    score: float  # a natural log
    end: int


# The arcs that leave each node. Paths run from node 0 to the node after the last.
Lattice = list[list[Arc]]


def read_utterances(lines: Iterable[str], kind: Kind, name: str) -> Iterator[list[Transcript]]:
    """Each utterance's best transcripts. `name` is the input's name, for messages."""
    lines = map(printable, lines)
    if kind == "nbest":
        yield from _read_lists(lines, name)
        return
    for number, line in enumerate(lines, 1):
        try:
            yield best_paths(parse_lattice(line))
        except InputError as error:
            raise type(error)(f"{name}, line {number}: {error}") from None


def kind_of(path: Path) -> Kind | None:
    """The kind of recogniser output that a file's suffix names, if any."""
    return _SUFFIXES.get(path.suffix.lower())


def read_tuning_set(path: Path, kind: Kind, references: Sequence[Path]) -> list[tuple[str, list[str]]]:
    """Each utterance, packed, with its line of each file of references."""
    if not references:
        raise InputError(f"To tune on {path}, give one or more files of its translations after it.")
    translations = [
        [printable(line).strip() for line in lines] for lines in zip(*read_aligned(*references), strict=True)
    ]
    utterances = list(read_utterances(read_lines(path), kind, str(path)))
    if any(map(any, translations[len(utterances) :])) or any(
        best.text for best, *_ in utterances[len(translations) :]
    ):
        raise InputError(
            f"{path} has {len(utterances):,} utterances, but {references[0]} has {len(translations):,} lines."
        )
    return [
        (pack(transcripts), list(filter(None, lines)))
        for transcripts, lines in zip(utterances, translations, strict=False)
        if transcripts[0].text and any(lines)
    ]


def parse_lattice(text: str) -> Lattice:
    """Read the Python Lattice Format: a tuple of nodes, each a tuple of `('word', score, distance)`.

    Scores are probabilities if all lie between 0 and 1, and otherwise logs. An arc may have several.
    """
    if len(text) > MOST_CHARACTERS:
        raise LimitError(f"A lattice may have {MOST_CHARACTERS:,} characters. Prune it in the recogniser.")
    nodes = _parse_nodes(text) if text.strip() else []
    scores = [score for arcs in nodes for _, scores, _ in arcs for score in scores]
    if not all(abs(score) < 1e30 for score in scores):
        raise InputError("A score in the lattice is too large.")
    logs = not _are_probabilities(scores)
    lattice = []
    for node, arcs in enumerate(nodes):
        for word, _, distance in arcs:
            if not 0 < distance <= len(nodes) - node:
                raise InputError(
                    f"The arc '{word[:40]}' from node {node} must end at a later node of the lattice."
                )
        lattice.append([Arc(word, sum(s if logs else map(_log, s)), node + step) for word, s, step in arcs])
    return lattice


def _parse_nodes(text: str) -> list[list[tuple[str, list[float], int]]]:
    def expect(pattern: re.Pattern[str], at: int, what: str) -> re.Match[str]:
        if found := pattern.match(text, at):
            return found
        raise InputError(f"This is not a PLF lattice: expected {what} at character {at + 1}.")

    nodes, arcs_read = [], 0
    at = expect(_OPEN, 0, "(").end()
    while not (closed := _CLOSE.match(text, at)):
        at = expect(_OPEN, at, "( or )").end()
        arcs = []
        while not (closed := _CLOSE.match(text, at)):
            arc = expect(_ARC, at, "('word', score, distance)")
            word = _ESCAPE.sub(r"\1", arc[1] or arc[2] or "")
            arcs.append((word, [float(score) for score in arc[3].split(",")[:-1]], int(arc[4])))
            at = arc.end()
            if arcs_read + len(arcs) > MOST_ARCS:
                raise LimitError(f"A lattice may have {MOST_ARCS:,} arcs. Prune it in the recogniser.")
        nodes.append(arcs)
        arcs_read += len(arcs)
        at = closed.end()
    if closed.end() < len(text):
        raise InputError(f"This is not a PLF lattice: more follows its end, at character {closed.end() + 1}.")
    return nodes


def _are_probabilities(scores: Sequence[float]) -> bool:
    return any(scores) and all(0 <= score <= 1 for score in scores)


def _log(probability: float) -> float:
    return math.log(max(probability, 1e-30))


def best_paths(lattice: Lattice, limit: int = MOST_TRANSCRIPTS) -> list[Transcript]:
    """The best distinct word sequences, each scored by its best path."""
    # A sequence is a number: 0 is the empty one, and others are a word before an earlier sequence.
    numbers: dict[tuple[str, int], int] = {}
    endings: list[dict[int, float]] = [{} for _ in lattice] + [{0: 0.0}]
    for node in reversed(range(len(lattice))):
        best = endings[node]
        choices = (_extended(arc, endings[arc.end]) for arc in lattice[node])
        for score, word, rest in heapq.merge(*choices, key=itemgetter(0), reverse=True):
            best.setdefault(numbers.setdefault((word, rest), len(numbers) + 1) if word else rest, score)
            if len(best) == limit:
                break
    if not endings[0]:
        raise InputError("No path leads through the lattice.")

    sequences = [("", 0), *numbers]

    def spell(number: int) -> Iterator[str]:
        while number:
            word, number = sequences[number]
            yield word

    return best_transcripts([(" ".join(spell(n)), score) for n, score in endings[0].items()], limit)


def _extended(arc: Arc, endings: dict[int, float]) -> Iterator[tuple[float, str, int]]:
    word = "" if arc.word.lower() in NOT_WORDS else arc.word
    return ((arc.score + score, word, rest) for rest, score in endings.items())


def _read_lists(lines: Iterable[str], name: str) -> Iterator[list[Transcript]]:
    """Read `id ||| words ||| score`. Fields between the words and the score are ignored."""
    utterances: dict[str, list[tuple[str, float]]] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        fields = [field.strip() for field in line.split(_SEPARATOR)]
        if len(fields) < 3 or not re.fullmatch(_NUMBER, fields[-1]) or abs(float(fields[-1])) > 1e30:
            raise InputError(
                f"{name}, line {number}: Expected 'id ||| words ||| score', as in '7 ||| hola ||| -2.5'."
            )
        utterances.setdefault(fields[0], []).append((fields[1], float(fields[-1])))
    logs = not _are_probabilities([score for entries in utterances.values() for _, score in entries])
    for entries in utterances.values():
        yield best_transcripts([(text, s if logs else _log(s)) for text, s in entries], MOST_TRANSCRIPTS)
