"""Trains and plays Thot. The Python that holds sil-machine runs this file, so it imports nothing of ours."""

import json
import shutil
import sys
import time
from importlib.resources import files
from pathlib import Path

from machine.corpora import TextFileTextCorpus
from machine.translation.thot import ThotSmtModel, ThotSmtModelTrainer
from machine.translation.thot.thot_utils import to_sentence


def train(folder: str, source: str, target: str, evaluations: str) -> None:
    config = shutil.copy(str(files("machine") / "jobs/thot/thot-new-model/smt.cfg"), folder)
    corpus = TextFileTextCorpus(source).align_rows(TextFileTextCorpus(target))
    with ThotSmtModelTrainer("hmm", corpus, config) as trainer:
        trainer._model_weight_tuner.max_function_evaluations = int(evaluations)
        trainer.train()
        trainer.save()


def play(folder: str, pairs: str, results: str) -> None:
    """Draft and then learn each pair. The model is never saved, so it stays as trained."""
    model = ThotSmtModel("hmm", Path(folder, "smt.cfg"))
    decoder = model._get_decoder()
    played: dict[str, list[object]] = {"drafts": [], "draft": [], "search": [], "learn": []}
    for source, target in json.loads(Path(pairs).read_text()):
        start = time.process_time()
        played["drafts"].append(model.translate(source).translation)
        drafted = time.process_time()
        decoder.translate(to_sentence(source.split()))
        searched = time.process_time()
        model.train_segment(source, target)
        played["learn"].append(time.process_time() - searched)
        played["search"].append(searched - drafted)
        played["draft"].append(drafted - start)
    Path(results).write_text(json.dumps(played))


if __name__ == "__main__":
    (train if sys.argv[1] == "train" else play)(*sys.argv[2:])
