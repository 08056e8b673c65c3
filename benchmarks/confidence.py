"""How well the words marked doubtful find the wrong ones, on the second half of the Dari document.

A word is wrong if the reference lacks it. With --fit, print new slopes for engine/confidence.py,
fitted on the first half.
"""

from collections import Counter
from unittest import mock

import numpy as np
from scipy.optimize import minimize

from benchmarks import corpora, options, report
from dragoman.engine import confidence, steps
from dragoman.engine.drafts import DOUBTFUL
from dragoman.engine.engine import Engine
from dragoman.search.features import NAMES
from dragoman.text.languages import language
from dragoman.text.tokens import tokenize

_FITTED = (
    *("p(e|f)", "p(f|e)", "lex(e|f)", "lex(f|e)", "words", "letters", "rare source", "inserted words"),
    *("dropped words", "dropped content words", "marks gained or lost", "related word", "copied word"),
    *("copied name", "transliterated", "project p(e|f)", "p(e|f) lately", "p(e|f) in context"),
    *("p(e|f) in similar sentences", "words used just now", "word LM", "project word LM"),
)


def main() -> None:
    parser = options.parser(__doc__)
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    corpus = corpora.load(arguments.data, "en-prs", arguments.limit)
    engine = Engine.train(corpus.train, *map(language, corpus.languages))
    half = len(corpus.test) // 2
    rows = []  # for each word: its sentence, whether it is right, its confidence, its phrase's features
    for number, (source, target) in enumerate(corpus.test[:half] if arguments.fit else corpus.test):
        with mock.patch.object(steps, "confidences", wraps=confidence.confidences) as seen:
            draft = engine.translate(source)
        values = np.concatenate([call.args[0] for call in seen.call_args_list])
        unused = Counter(token.key for token in tokenize(target, engine.target))
        for phrase, evidence in zip(draft.phrases, confidence.evidence(values), strict=True):
            for token in tokenize(phrase.text, engine.target):
                unused[token.key] -= 1
                if any(map(str.isalpha, token.key)):
                    rows.append((number, unused[token.key] >= 0, phrase.confidence, evidence))
        engine.teach(str(number), source, target, engine.study(source, target))
    numbers, right, chances, evidence = map(np.array, zip(*rows, strict=True))
    if arguments.fit:
        return _fit(evidence[:, [NAMES.index(name) for name in _FITTED]], right)

    wrong, chances = ~right[numbers >= half], chances[numbers >= half]
    marked = chances < DOUBTFUL
    report.table(
        "Doubtful words",
        ["Marked, % of words", "% of wrong words covered", "Wrong if marked, %", "Otherwise, %", "Ratio"],
        [
            [
                *(100 * share.mean() for share in (marked, marked[wrong], wrong[marked], wrong[~marked])),
                wrong[marked].mean() / wrong[~marked].mean(),
            ]
        ],
    )
    bands = np.minimum(chances * 5, 4).astype(int)
    report.table(
        "Calibration",
        ["Confidence", "Words", "Right, %"],
        (
            [
                f"{band / 5:.1f}-{band / 5 + 0.2:.1f}",
                int((bands == band).sum()),
                100 - 100 * wrong[bands == band].mean(),
            ]
            for band in np.unique(bands)
        ),
    )


def _fit(evidence: np.ndarray, right: np.ndarray) -> None:
    columns = np.c_[np.ones(len(right)), evidence]

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        odds = columns @ slopes
        errors = 1 / (1 + np.exp(-odds)) - right
        return (
            np.logaddexp(0, odds) - right * odds
        ).sum() + 5 * slopes @ slopes, errors @ columns + 10 * slopes

    bias, *slopes = (
        minimize(loss, np.zeros(columns.shape[1]), jac=True, method="L-BFGS-B").x.round(2).tolist()
    )
    print(f"_BIAS = {bias}\n_SLOPES = {dict(zip(_FITTED, slopes, strict=True))}")


if __name__ == "__main__":
    main()
