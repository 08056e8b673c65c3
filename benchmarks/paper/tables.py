"""The paper's tables: each row's trial, and the BLEU that the paper gives for it."""

from dataclasses import replace
from typing import Any, NamedTuple

from benchmarks.paper.trials import ALIGNERS, SPEECH, Trial
from dragoman.engine.recipe import Recipe
from dragoman.search.features import NAMES, RESCORING

_FEATURES = {
    *("p(e|f)", "p(f|e)", "lex(e|f)", "lex(f|e)", "phrases", "words", "distortion", "word LM"),
    *("related word", "copied word", "copied name", "empty phrases"),  # lexical backoff
    *("class LM", "class p(e|f)"),  # 0 outside the factored models
}
PAPER = Recipe(
    adapt=False,
    aligners=ALIGNERS,
    class_lm_order=0,
    bilingual_lm_order=0,
    transliterate=False,
    without=tuple(name for name in NAMES if name not in _FEATURES),
    beam=30,
    window=10,
    consensus=False,
    transcripts=10,
    tuner="mert",
    tuning_rounds=2,
)
# The paper's full system for each language, before rescoring.
SYSTEMS = {
    "zh-en": replace(PAPER, segmentation="both", phrase_length=8),
    "ja-en": replace(PAPER, segmentation="backoff"),
    "it-en": PAPER,
    SPEECH: PAPER,
}


class Row(NamedTuple):
    """Differences are from the first row of a table."""

    label: str
    trial: Trial
    paper: float | None


def tables(corpus: str) -> dict[str, list[Row]]:
    """The tables that a corpus has a part in, ordered so that models are reused."""

    def row(
        label: str, paper: float | None, input: Any = "text", tuning: Any = "all", **settings: Any
    ) -> Row:
        return Row(label, Trial(replace(SYSTEMS[corpus], **settings), input, tuning), paper)

    def of(zh: float | None, ja: float | None = None, it: float | None = None) -> float | None:
        return {"zh-en": zh, "ja-en": ja, "it-en": it}[corpus]

    if corpus == SPEECH:
        default = Recipe(adapt=False)
        return {
            "9": [  # beside the paper's Italian
                row("1-best", 27.98, rescoring=RESCORING),
                row("10-best", 28.81, "lattices", rescoring=RESCORING),
                row("1-best, tuned on CALLHOME", 27.64, tuning="other", rescoring=RESCORING),
            ],
            "speech": [
                Row("1-best", Trial(default), None),
                Row("lattices", Trial(default, "lattices"), None),
            ],
        }

    ibm, is_chinese = ALIGNERS[:1], corpus == "zh-en"
    words = {"aligners": ibm, "segmentation": "words"}
    rescored: dict[str, Any] = {"rescoring": RESCORING}
    order = 0 if corpus == "ja-en" else 4  # its English has no capitals
    found = {
        "5": [
            row("4-gram decoding", of(21.39, 21.92, 36.92)),
            *(
                row(f"+ {RESCORING[n]}", paper, rescoring=RESCORING[: n + 1])
                for n, paper in enumerate([21.55, 21.52, 21.86])
                if is_chinese
            ),
            row(
                "+ length posterior: all four" if is_chinese else "all four features",
                of(22.10, 24.28, 37.40),
                **rescored,
            ),
        ],
        "7": [
            row("free", of(20.32, 22.35, 35.85)),
            row("IBM", of(19.85, 21.46, 35.52), reordering="ibm", window=4),
            row("ITG", of(19.85, 21.37, 35.52), reordering="itg"),
        ],
        "8": [
            row("tuned on the shorter half", of(20.66, 20.24, 34.40), tuning="other", **rescored),
            row("tuned on a matching half", of(21.57, 20.99, 35.74), tuning="half", **rescored),
            *[row("the same, without rescoring", 21.27, tuning="half")] * is_chinese,
        ],
        "6": [
            row(
                "punctuation removed",
                of(21.86, 23.14, 36.64),
                "unpunctuated",
                punctuation="remove",
                truecaser_order=order,
            ),
            *(
                row(
                    f"restored, {n}-gram truecaser" if n else "restored, no truecaser",
                    paper,
                    "unpunctuated",
                    punctuation="restore",
                    truecaser_order=n,
                )
                for n, paper in (
                    [(0, None), (3, 21.93), (4, 22.10), (5, 22.10)]
                    if is_chinese
                    else [(order, of(None, 24.28, 37.40))]
                )
            ),
        ],
    }
    if is_chinese:
        found["2"] = [
            row("characters", 21.24, aligners=ibm, segmentation="characters"),
            row("words", 21.01, **words),
            row("characters and words", 21.21, aligners=ibm),
            row("characters and words, with linking", 22.18),
        ]
        found["factored"] = [
            row("words", 19.60, **words),
            row("consistency checking", None, **words, class_lm_order=6),
            row("parallel translation", None, **words, class_lm_order=6, class_phrases=True),
        ]
    elif corpus == "ja-en":
        found["3"] = [
            row("words", 23.63, **words),
            row("with character backoff", 23.82, aligners=ibm),
            row("with linking", 23.34, segmentation="words"),
            row("with both", 24.28),
        ]
    else:
        found["4"] = [row("words", 35.13, **words), row("with linking", 37.40)]
    return found
