"""The peers' trained models. Each is built once into the work folder, with a record of what it cost."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import Corpus, Pair, held_out
from benchmarks.measure import Cost, kept
from benchmarks.peers.moses import Moses
from benchmarks.peers.text import tokenised_pairs
from benchmarks.peers.thot import Thot

_TUNING_PAIRS = 500
_MIRA_ITERATIONS = {"en-prs": 5, "ja-en": 10}
_MIRA_ITERATIONS_A_ROUND = 3


class MosesModel(NamedTuple):
    folder: Path
    training: Cost
    tuning: Cost


def thot(options: Namespace, corpus: Corpus) -> Thot:
    model = Thot(options.python, _folder(options, "thot", corpus.name))
    kept(model.folder, lambda: model.train(corpus.train), redo=options.redo)
    return model


def moses_split(corpus: Corpus) -> tuple[list[Pair], list[Pair]]:
    """The pairs that Moses trains on, and those that it tunes on."""
    if corpus.tune:
        return corpus.train, corpus.tune
    return held_out(corpus.train, min(_TUNING_PAIRS, len(corpus.train) // 10))


def moses(options: Namespace, corpus: Corpus) -> MosesModel:
    train, tune = moses_split(corpus)
    if not corpus.tokenised:
        train, tune = tokenised_pairs(train), tokenised_pairs(tune)
    return _moses(options, _folder(options, "moses", corpus.name), train, tune, _MIRA_ITERATIONS[corpus.name])


def moses_round(
    options: Namespace, corpus: Corpus, baseline: MosesModel, chunk: Sequence[Pair]
) -> MosesModel:
    """One round of the report's loop: pairs with a new source word train, and so does half of the rest."""
    train, tune = map(tokenised_pairs, moses_split(corpus))
    known = {word for source, _ in train for word in source.split()}
    familiar: list[Pair] = []
    for pair in tokenised_pairs(chunk):
        (familiar if known.issuperset(pair[0].split()) else train).append(pair)
    train += familiar[::2]
    tune += familiar[1::2]
    folder = _folder(options, "moses", f"{corpus.name}-round")
    return _moses(options, folder, train, tune, _MIRA_ITERATIONS_A_ROUND, baseline.folder / "tuned")


def binarised(options: Namespace, model: MosesModel) -> Path:
    """The folder of the model's form for Moses2."""
    folder = model.folder / "binarised"
    steps = (model.folder / "trained", model.folder / "tuned")
    kept(folder, lambda: Moses(options.moses).binarise(folder, *steps), redo=options.redo)
    return folder


def _moses(
    options: Namespace,
    folder: Path,
    train: list[Pair],
    tune: list[Pair],
    iterations: int,
    start: Path | None = None,
) -> MosesModel:
    tools, trained, tuned = Moses(options.moses), folder / "trained", folder / "tuned"
    training = kept(trained, lambda: tools.train(trained, train, options.mgiza), redo=options.redo)
    tuning = kept(tuned, lambda: tools.tune(tuned, trained, tune, iterations, start), redo=options.redo)
    return MosesModel(folder, training, tuning)


def _folder(options: Namespace, peer: str, name: str) -> Path:
    return Path(options.work, peer, f"{name}-first-{options.limit}" if options.limit else name)
