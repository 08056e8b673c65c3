"""A simulated typist who writes the Dari references with the editor's completion.

Every key counts: a letter, Tab to take the next word with its space, or Enter to take all the rest. A
mark typed just after a Tab replaces that space. Every segment is learned once typed, but only one in
--every is typed key by key. With --fit, print new weights for engine/next_word.py, fitted on the first half.
"""

import time
from collections import Counter
from unittest import mock

import numpy as np
import regex
from scipy.optimize import minimize

from benchmarks import corpora, options, report
from dragoman.engine import completion
from dragoman.engine.engine import Engine
from dragoman.engine.next_word import WEIGHTS, Candidates, find_candidates
from dragoman.text.languages import language
from dragoman.text.tokens import tokenize

_NEXT_WORD = regex.compile(r"\s*(?:[\w\p{Cf}]+|\S) ?")
_CLOSING = ".,;:!?)،؛؟"


def type_out(engine: Engine, source: str, target: str, tally: Counter[str], seconds: list[float]) -> None:
    typed = ""
    while typed != target:
        start = time.perf_counter()
        suggestion = engine.complete(source, typed).text
        seconds.append(time.perf_counter() - start)
        word = _NEXT_WORD.match(suggestion, len(typed))
        taken = typed + word[0] if word else typed
        starts_word = typed[-1:] in ("", " ")
        tally.update(keys=1, words=starts_word)
        if suggestion == target:
            left = len(target[len(typed) :].split()) - 1
            tally.update(words=left, guessed=left + starts_word)
            typed = target
        elif word and (target + " ").startswith(taken):
            typed = target[: len(taken)]
            tally.update(guessed=starts_word)
        elif (
            word
            and len(word[0]) > 2
            and target.startswith(tuple(taken[:-1] + mark for mark in _CLOSING))
            and taken[-1] == " "
        ):
            typed = target[: len(taken)]
            tally.update(keys=1, guessed=starts_word)
        else:
            typed = target[: len(typed) + 1]
    tally.update(letters=len(target))


def main() -> None:
    parser = options.parser(__doc__)
    parser.add_argument("--every", type=int, default=10, metavar="N")
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    corpus = corpora.load(arguments.data, "en-prs", arguments.limit)
    engine = Engine.train(corpus.train, *map(language, corpus.languages))
    half = len(corpus.test) // 2
    tallies: list[Counter[str]] = [Counter(), Counter()]
    seconds: list[float] = []
    choices = []
    for number, (source, target) in enumerate(corpus.test[:half] if arguments.fit else corpus.test):
        if number % arguments.every == 0 and arguments.fit:
            choices += _choices(engine, source, target)
        elif number % arguments.every == 0:
            type_out(engine, source, target.strip(), tallies[number >= half], seconds)
        engine.teach(str(number), source, target, engine.study(source, target))
    if arguments.fit:
        return _fit(choices)

    report.table(
        "Typing",
        ["Part", "Words", "Next word right, %", "Keystrokes saved, %"],
        (
            [
                name,
                tally["words"],
                100 * tally["guessed"] / tally["words"],
                100 - 100 * tally["keys"] / tally["letters"],
            ]
            for name, tally in [
                ("First half", tallies[0]),
                ("Second half", tallies[1]),
                ("Whole", tallies[0] + tallies[1]),
            ]
        ),
    )
    report.table(
        "Milliseconds to answer", ["Median", "95th percentile"], [1000 * np.percentile(seconds, [50, 95])]
    )


def _choices(engine: Engine, source: str, target: str) -> list[tuple[np.ndarray, int]]:
    """The candidates' evidence and the right one's number, before each word and after its first letters."""
    offered: list[Candidates] = []

    def recording(*arguments):
        offered.append(find_candidates(*arguments))
        return offered[-1]

    found = []
    with mock.patch.object(completion, "find_candidates", recording):
        for token in tokenize(target, engine.target)[1:]:
            for size in (0, 1) if token.text.isalnum() else (0,):
                engine.complete(source, target[: token.start + size])
                if offered and token.text in (last := offered.pop()).spellings:
                    right = last.spellings.index(token.text)
                    fits = [n for n, key in enumerate(last.keys) if key[:size] == last.keys[right][:size]]
                    found.append((last.evidence[fits], fits.index(right)))
    return found


def _fit(choices: list[tuple[np.ndarray, int]]) -> None:
    evidence = np.concatenate([rows for rows, _ in choices])
    sizes = np.array([len(rows) for rows, _ in choices])
    starts = np.cumsum(sizes) - sizes
    wanted = evidence[starts + [right for _, right in choices]].sum(axis=0)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = evidence @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        return totals.sum() - wanted @ weights, np.exp(scores - np.repeat(totals, sizes)) @ evidence - wanted

    print("WEIGHTS =", minimize(loss, WEIGHTS, jac=True, method="L-BFGS-B").x.round(2).tolist())


if __name__ == "__main__":
    main()
