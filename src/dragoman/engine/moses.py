"""Writing what an engine knows as a model for the Moses decoder.

The tables hold the options that our own decoder collects for the project's sentences, so edits count
as they do here. A fifth score sums the weighted features that Moses lacks, as far as one phrase pair
decides them.
"""

import gzip
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

import numpy as np

from dragoman.engine.corpus import Text
from dragoman.engine.live import Live
from dragoman.engine.reading import read_part, read_source
from dragoman.engine.searching import limits_of
from dragoman.engine.vocabulary import WordList
from dragoman.kernels.ragged import Array
from dragoman.lm.arpa import arpa_lines
from dragoman.lm.kneser_ney import LanguageModel
from dragoman.phrases.extraction import BACKWARD, FORWARD, LONGEST_PHRASE, MONOTONE, SWAP
from dragoman.progress import Progress, track
from dragoman.search import features as f
from dragoman.search.decoder import Decoder
from dragoman.search.inputs import COPY, LONGEST
from dragoman.search.options import Options
from dragoman.text.keys import NUMBER, normalise
from dragoman.text.languages import Language
from dragoman.text.tokens import tokenize

# Both in Moses's order.
_SCORES = [f.BACKWARD_PHRASE, f.BACKWARD_LEXICAL, f.FORWARD_PHRASE, f.FORWARD_LEXICAL]
_ORIENTATIONS = [MONOTONE, SWAP, BACKWARD, FORWARD]
_MOSES_HAS = [*_SCORES, f.WORDS, f.PHRASES, f.LM, f.PROJECT_LM]
_OF_THE_SENTENCE = [f.IN_CONTEXT, f.IN_SIMILAR]
_JUMP_AS_DISTORTION = 0.3  # Moses has no jump model, so its weight goes to plain distance
_LM_ORDERS = (2, 6)  # what KenLM loads, as it is usually built
_ESCAPES = str.maketrans(
    {"&": "&amp;", "|": "&#124;", "<": "&lt;", ">": "&gt;", "'": "&apos;", '"': "&quot;"}
    | {"[": "&#91;", "]": "&#93;"}
)
_CONFIG = """\
[input-factors]
0

[mapping]
0 T 0

[distortion-limit]
{window}

[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
PhraseDictionaryMemory name=TranslationModel0 num-features=5 path={folder}/phrase-table.gz \
input-factor=0 output-factor=0 table-limit={options}
LexicalReordering name=LexicalReordering0 num-features=4 type=hier-mslr-backward-fe-allff \
input-factor=0 output-factor=0 path={folder}/reordering-table.gz
Distortion
KENLM name=LM0 factor=0 path={folder}/lm.arpa.gz

[weight]
UnknownWordPenalty0= 1
"""


def moses_input(text: str, language: Language) -> str:
    """A text as the tokens that an exported model reads. Numbers stay, for Moses to pass through."""
    tokens = tokenize(text, language)
    words = (normalise(token.text, language) if token.key == NUMBER else token.key for token in tokens)
    return " ".join(words).translate(_ESCAPES)


def write_model(live: Live, pairs: Sequence[tuple[str, str]], folder: Path, progress: Progress) -> None:
    """`pairs` must be all that the engine has learned from: its tables keep only hashes of source phrases."""
    folder.mkdir(exist_ok=True)
    # It comes last, so that Moses cannot load a half-written model.
    (folder / "moses.ini").unlink(missing_ok=True)
    with (
        _packed(folder / "phrase-table.gz") as phrases,
        _packed(folder / "reordering-table.gz") as reordering,
    ):
        sources = track([source for source, _ in pairs], "Writing phrases", progress)
        for pair, scores, orientations in _rows(live, sources):
            phrases.write(f"{pair} ||| {scores}\n")
            reordering.write(f"{pair} ||| {orientations}\n")
    with _packed(folder / "lm.arpa.gz") as arpa:
        arpa.writelines(f"{line}\n" for line in _arpa(live, [target for _, target in pairs]))
    (folder / "moses.ini").write_bytes(_config(live, folder).encode())


def _packed(path: Path) -> TextIO:
    return gzip.open(path, "wt", compresslevel=2, encoding="utf-8", newline="\n")


def _rows(live: Live, sources: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """Each phrase pair, its scores and links, and its orientations. A source phrase's rows are together."""
    weights = live.models.weights.copy()
    weights[_OF_THE_SENTENCE] = 0.0
    models, limits = live.models._replace(weights=weights), limits_of(live.base.recipe, fast=False)
    others = weights.copy()
    others[_MOSES_HAS] = 0.0
    spellings = [live.target.key(word).translate(_ESCAPES) for word in range(len(live.target))]
    decoder, seen = Decoder(), set[str]()
    for source in sources:
        tokens = read_source(source, live)
        for first in range(0, len(tokens), LONGEST - LONGEST_PHRASE):
            part = read_part(tokens, first, min(first + LONGEST, len(tokens)), (), live)
            decoder.prepare(models, part.sentence, limits)
            keys = [token.key.translate(_ESCAPES) for token in part.tokens]
            phrases, chosen = _new_options(decoder.options, keys, seen)
            yield from _spelled(decoder.options, phrases, chosen, others, spellings)


def _new_options(options: Options, keys: Sequence[str], seen: set[str]) -> tuple[list[str], list[int]]:
    """The options of the source phrases that have not been seen yet, each beside its phrase."""
    phrases: list[str] = []
    chosen: list[int] = []
    for start, spans in enumerate(options.spans[: len(keys), 1 : LONGEST_PHRASE + 1].tolist()):
        for end, (first, stop) in enumerate(spans[: len(keys) - start], start + 1):
            if keys[end - 1] == NUMBER:
                break  # Moses would recall the number of some other sentence
            if first < stop and (phrase := " ".join(keys[start:end])) not in seen:
                seen.add(phrase)
                phrases += [phrase] * (stop - first)
                chosen += options.ranked[first:stop].tolist()
    return phrases, chosen


def _spelled(
    options: Options, phrases: Sequence[str], chosen: list[int], others: Array, spellings: Sequence[str]
) -> Iterator[tuple[str, str, str]]:
    records, values = options.records[chosen], options.values[chosen]
    every_word = options.words[["word", "anchor", "flags"]]
    guessed = (records["given"] >= 0) | (values[:, f.RELATIVE] > 0)
    for phrase, (start, first, length), is_guess, scores, orientations in zip(
        phrases,
        records[["start", "first", "length"]].tolist(),
        guessed.tolist(),
        _probabilities(np.column_stack([values[:, _SCORES], values @ others])),
        _probabilities(records["orientations"][:, _ORIENTATIONS]),
        strict=True,
    ):
        words = every_word[first : first + length].tolist()
        # Moses copies unknown words by itself, and cannot leave a phrase out.
        if words and not is_guess and not any(flags & COPY for _, _, flags in words):
            target = " ".join([spellings[word] for word, _, _ in words])
            links = " ".join(
                [f"{anchor - start}-{at}" for at, (_, anchor, _) in enumerate(words) if anchor >= 0]
            )
            yield f"{phrase} ||| {target}", f"{scores} ||| {links}", orientations


def _probabilities(logs: Array) -> list[str]:
    """A text for each row. Moses reads 32-bit floats."""
    form = " ".join(["%.5g"] * logs.shape[1])
    return [form % tuple(row) for row in np.exp(logs.clip(-80, 80)).tolist()]


def _arpa(live: Live, targets: Sequence[str]) -> Iterator[str]:
    """One model of the baseline and the edits together."""
    text = Text.read(targets, live.base.target)
    words = WordList.of(piece.key for piece in text.pieces)
    order = int(np.clip(live.base.recipe.lm_order, *_LM_ORDERS))
    model = LanguageModel.train(text.words(words.ids().__getitem__), order, len(words.keys))
    return arpa_lines(model, [key.translate(_ESCAPES) for key in words.keys])


def _config(live: Live, folder: Path) -> str:
    weights, recipe = live.models.weights, live.base.recipe
    named: dict[str, Iterable[float]] = {
        "WordPenalty0": [-weights[f.WORDS]],
        "PhrasePenalty0": [weights[f.PHRASES]],
        "TranslationModel0": [*weights[_SCORES], 1],
        "LexicalReordering0": weights[f.ORIENTATION :][_ORIENTATIONS],
        "Distortion0": [_JUMP_AS_DISTORTION * weights[f.JUMP] - weights[f.DISTORTION]],
        "LM0": [weights[f.LM]],
    }
    place = folder.resolve().as_posix()
    if len(place.split()) > 1:
        place = "."  # Moses cannot read a path with a space, and has to be started in the folder
    lines = (f"{name}= {' '.join(f'{weight:.5g}' for weight in values)}\n" for name, values in named.items())
    return _CONFIG.format(folder=place, window=recipe.window, options=recipe.options) + "".join(lines)
