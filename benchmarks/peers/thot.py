"""Thot (through sil-machine), the peer that also learns from each segment."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpora import Pair, write_pairs
from benchmarks.measure import Cost, run
from benchmarks.peers.text import detokenised, tokenised_pairs

_WORKER = Path(__file__).with_name("thot_worker.py")
# Thot's default of 100 takes a quarter of an hour or more. Only its speed is compared, not its tuning.
_TUNING_EVALUATIONS = 12


@dataclass(frozen=True)
class Thot:
    python: Path
    folder: Path

    def train(self, pairs: Sequence[Pair]) -> Cost:
        """Train and tune with HMM alignment and sil-machine's defaults. It holds out its own tuning pairs."""
        files = write_pairs(self.folder / "train", tokenised_pairs(pairs))
        return run([self.python, "-P", _WORKER, "train", self.folder, *files, _TUNING_EVALUATIONS])

    def play(self, pairs: Sequence[Pair]) -> tuple[list[str], dict[str, list[float]], Cost]:
        """The drafts, and each segment's CPU seconds to "draft", to "search" alone and to "learn"."""
        with tempfile.TemporaryDirectory() as scratch:
            given, results = Path(scratch, "pairs.json"), Path(scratch, "results.json")
            given.write_text(json.dumps(tokenised_pairs(pairs)))
            cost = run([self.python, "-P", _WORKER, "play", self.folder, given, results])
            played = json.loads(results.read_text())
        return [detokenised(draft) for draft in played.pop("drafts")], played, cost
