"""Recipes: the settings of a project's engine, as TOML. The defaults are the best that we have measured."""

import json
import tomllib
from dataclasses import asdict, dataclass, fields
from typing import Any

from dragoman.errors import InputError
from dragoman.phrases.extraction import LONGEST_PHRASE
from dragoman.search.features import NAMES, RESCORING
from dragoman.text.transcripts import MOST_TRANSCRIPTS

_RANGES = {
    "phrase_length": (1, LONGEST_PHRASE),
    "lm_order": (1, 12),
    "class_lm_order": (0, 12),
    "bilingual_lm_order": (0, 12),
    "classes": (2, 1000),
    "beam": (1, 20_000),
    "options": (1, 100),
    "window": (0, 62),
    "tuning_rounds": (0, 50),
    "truecaser_order": (0, 12),
    "nbest": (1, 2000),
    "transcripts": (1, MOST_TRANSCRIPTS),
}
_CHOICES: dict[str, tuple[str, ...]] = {
    "reordering": ("free", "ibm", "itg"),
    "tuner": ("risk", "mert"),
    "without": tuple(NAMES),
    "segmentation": ("words", "characters", "both", "backoff"),
    "punctuation": ("keep", "remove", "restore"),
    "aligners": ("agreement", "ibm1", "ibm2", "hmm", "ibm3", "ibm4", "ibm5", "linking"),
    "symmetrisation": (
        "intersection",
        "union",
        "grow",
        "grow-diag",
        "grow-diag-final",
        "grow-diag-final-and",
    ),
    "rescoring": RESCORING,
}


@dataclass(frozen=True)
class Recipe:
    # Text
    segmentation: str = "words"  # of a Chinese or Japanese source
    punctuation: str = "keep"  # of the source
    truecaser_order: int = 0  # 0 for none
    # Word alignment
    aligners: tuple[str, ...] = ("agreement",)  # their phrase counts are summed
    symmetrisation: str = "grow-diag-final-and"  # for the IBM models and the HMM
    # Models
    adapt: bool = True  # keep the project's edits apart from the baseline, and retune on them
    phrase_length: int = 6
    lm_order: int = 4
    class_lm_order: int = 5  # 0 for none
    bilingual_lm_order: int = 3  # 0 for none
    classes: int = 100
    class_phrases: bool = False  # translate the classes too
    transliterate: bool = True
    without: tuple[str, ...] = ()  # features whose weight stays 0
    # Search
    beam: int = 100
    options: int = 20
    reordering: str = "free"
    window: int = 12
    consensus: bool = True  # choose the translation that agrees most with the likely ones
    # Second pass
    rescoring: tuple[str, ...] = ()
    nbest: int = 100
    transcripts: int = 40  # of an utterance
    # Tuning
    tuner: str = "risk"
    tuning_rounds: int = 3

    def __post_init__(self) -> None:
        if self.aligners == ():
            raise InputError("In a recipe, aligners must name at least one.")
        for field in fields(self):
            name, value = field.name, getattr(self, field.name)
            if type(value) is not type(field.default):
                raise InputError(f"In a recipe, {name} must be written like {json.dumps(field.default)}.")
            if name in _RANGES and not _RANGES[name][0] <= getattr(self, name) <= _RANGES[name][1]:
                raise InputError(
                    f"In a recipe, {name} must be from {_RANGES[name][0]} to {_RANGES[name][1]}."
                )
            for choice in value if isinstance(value, tuple) else [value]:
                if name in _CHOICES and choice not in _CHOICES[name]:
                    raise InputError(
                        f"In a recipe, {name} cannot be {choice!r}. It takes: {', '.join(_CHOICES[name])}."
                    )

    @staticmethod
    def from_toml(text: str) -> "Recipe":
        try:
            settings: dict[str, Any] = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"The recipe is not valid TOML: {error}") from error
        known = [field.name for field in fields(Recipe)]
        for name, value in settings.items():
            if name not in known:
                raise InputError(f"A recipe has no setting {name!r}. It has: {', '.join(known)}.")
            settings[name] = tuple(value) if isinstance(value, list) else value
        return Recipe(**settings)

    def to_toml(self) -> str:
        """Only what differs from the defaults, so that a project gains from better defaults."""
        usual = asdict(Recipe())
        return "".join(
            f"{name} = {json.dumps(value)}\n" for name, value in asdict(self).items() if value != usual[name]
        )
