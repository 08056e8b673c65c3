"""The features of a translation, and their weights before any tuning.

To add one, declare it here and set its column: in `scoring.py` if it depends on the phrase pair
alone, or in `moves.py` if it depends on what came before. Search, n-best lists and tuning follow.
Features of the project's edits are 0 until there are edits, so tuning a baseline leaves them be.
"""

import numpy as np

NAMES: list[str] = []
_DEFAULTS: list[float] = []


def _feature(name: str, weight: float) -> int:
    NAMES.append(name)
    _DEFAULTS.append(weight)
    return len(NAMES) - 1


# Of a phrase pair. Counts are those of the baseline and the project together.
FORWARD_PHRASE = _feature("p(e|f)", 0.55)
BACKWARD_PHRASE = _feature("p(f|e)", 0.5)
FORWARD_LEXICAL = _feature("lex(e|f)", 0.15)
BACKWARD_LEXICAL = _feature("lex(f|e)", 0.3)
CLASS_PHRASE = _feature("class p(e|f)", 0.1)
PHRASES = _feature("phrases", -0.3)
WORDS = _feature("words", 2.0)
LETTERS = _feature("letters", -0.5)
SINGLETON = _feature("singleton", -0.8)
RARE_SOURCE = _feature("rare source", -0.3)
INSERTED = _feature("inserted words", 0.0)
DROPPED = _feature("dropped words", -0.5)
DROPPED_CONTENT = _feature("dropped content words", -3.0)
UNBALANCED = _feature("brackets gained or lost", -1.5)
MARKS = _feature("marks gained or lost", -1.0)
DELETION = _feature("empty phrases", -1.2)
RELATIVE = _feature("related word", 1.5)
COPIED_WORD = _feature("copied word", -3.0)
COPIED_NAME = _feature("copied name", -1.0)
TRANSLITERATED = _feature("transliterated", -1.0)
TRANSLITERATED_WORD = _feature("transliterated word", -1.5)
SPELLED_KNOWN = _feature("transliterated to a known word", 0.5)
SPELLING = _feature("transliteration score", 0.9)
PREFERRED = _feature("preferred term", 1.5)
ONLY_PREFERRED = _feature("unseen preferred term", 1.0)
# Of a phrase pair in the project's edits. Each p is a log ratio to the estimate that it refines.
IN_PROJECT = _feature("in project", 0.4)
ONLY_PROJECT = _feature("only in project", -0.5)
PROJECT_PHRASE = _feature("project p(e|f)", 0.3)
PROJECT_BACKWARD = _feature("project p(f|e)", 0.0)
LATELY = _feature("p(e|f) lately", 0.5)
JUST_NOW = _feature("p(e|f) just now", 0.1)
IN_CONTEXT = _feature("p(e|f) in context", 0.3)
IN_SIMILAR = _feature("p(e|f) in similar sentences", 0.4)
WORDS_LATELY = _feature("words used lately", 1.2)
WORDS_JUST_NOW = _feature("words used just now", 0.6)
OVERRULED = _feature("against a correction", -30.0)
OF_PHRASE = len(NAMES)

# Of the move to a phrase's source.
DISTORTION = _feature("distortion", 0.0)
JUMP = _feature("jump model", 0.65)
SWAPS = _feature("swap model", 0.35)
ORIENTATION = _feature("monotone", 1.2)
for _name in ("swap", "forward", "backward"):
    _feature(_name, 0.45)

# Of the target's words, their classes, and the words paired with the source words that they translate.
STREAMS = 3
LM = _feature("word LM", 0.55)
_feature("class LM", 0.3)
_feature("bilingual LM", 0.1)
PROJECT_LM = _feature("project word LM", 0.45)
_feature("project class LM", 0.15)
_feature("project bilingual LM", 0.1)

COUNT = len(NAMES)
DEFAULT_WEIGHTS = np.array(_DEFAULTS, np.float32)
# A correction is an instruction, not evidence, so tuning may not weaken it.
TUNABLE = np.arange(COUNT) != OVERRULED

# Of a whole translation, in the second pass.
RESCORING = ("5-gram LM", "6-gram class LM", "Model 1", "length posterior")
# Of the transcript that it translates. Taking off the best translation's score leaves the odds of the
# translation given the transcript, which compare between transcripts.
OF_TRANSCRIPT = {"recogniser": 1.0, "first transcript": 0.0, "source words": 0.0, "best score": -1.0}
SECOND_PASS = (*NAMES, *RESCORING, *OF_TRANSCRIPT)
