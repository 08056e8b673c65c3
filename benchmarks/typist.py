"""A simulated typist who writes the Dari references with the editor's completion.

Every key counts: a letter, Tab to take the suggestion through its next space, or Enter to take all of
it. Every segment is learned once typed, but only one in --every is typed key by key. With --fit, print
new weights for engine/completion.py, fitted on the first half.
"""

import time
from collections import Counter
from unittest import mock

import numpy as np
import regex
from scipy.optimize import minimize

from benchmarks import corpora, options, report
from dragoman.engine.completion import WEIGHTS, Candidates, Continuation
from dragoman.engine.engine import Engine
from dragoman.text.languages import language
from dragoman.text.tokens import tokenize

_NEXT_WORD = regex.compile(r"\s*\S+\s?")


def type_out(engine: Engine, source: str, target: str, tally: Counter[str], seconds: list[float]) -> None:
    typed = suggestion = ""
    while typed != target:
        starts_word = typed[-1:] in ("", " ")
        if starts_word or not suggestion.startswith(typed):
            start = time.perf_counter()
            suggestion = engine.complete(source, typed).text
            seconds.append(time.perf_counter() - start)
        word = _NEXT_WORD.match(suggestion, len(typed))
        # The space after the last word does no harm.
        takes = word is not None and (target + " ").startswith(typed + word[0])
        tally.update(keys=1, words=starts_word, guessed=starts_word and takes)
        if suggestion == target:
            left = len(target[len(typed) :].split()) - 1
            tally.update(words=left, guessed=left)
            typed = target
        else:
            typed = target[: word.end() if word and takes else len(typed) + 1]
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
    candidates = Continuation.candidates

    def recording(*arguments):
        offered.append(candidates(*arguments))
        return offered[-1]

    found = []
    with mock.patch.object(Continuation, "candidates", recording):
        for token in tokenize(target, engine.target)[1:]:
            for end in range(token.start, min(token.end, token.start + 3)):
                engine.complete(source, target[:end])
                if offered and token.text in (last := offered.pop()).spellings:
                    found.append((last.evidence, last.spellings.index(token.text)))
                    if (last.evidence @ WEIGHTS).argmax() == found[-1][1]:
                        break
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
