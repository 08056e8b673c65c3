import itertools
import random
import subprocess
import sys

import numpy as np
import pytest

from dragoman.alignment.hmm import FARTHEST, NULL, Scratch, posteriors
from dragoman.alignment.lexicon import TARGET
from dragoman.alignment.tokenised import align_tokenised


@pytest.mark.parametrize(
    ("words", "positions", "is_whole"), [(1, 1, True), (4, 3, True), (3, 5, True), (3, 4, False)]
)
def test_posteriors_match_enumeration(words, positions, is_whole):
    draw = np.random.default_rng(words)
    jumps = draw.uniform(0.1, 1, (2, 2 * FARTHEST + 1)).astype(np.float32)
    ratios, nulls = draw.uniform(0.1, 5, (words, positions)), draw.uniform(0.1, 1, words)
    room = Scratch.for_length(5)
    room.links[TARGET, :words, :positions], room.words[TARGET, NULL, :words] = ratios, nulls
    posteriors(jumps, TARGET, words, positions, is_whole, room)

    expected, total = np.zeros((words, positions + 1)), 0.0
    for links in itertools.product([None, *range(positions)], repeat=words):
        chance, last = 1.0, -1
        for j, i in enumerate(links):
            if i is None:
                chance *= nulls[j]
            else:
                onward = jumps[TARGET, FARTHEST - last : FARTHEST - last + positions]
                chance, last = chance * onward[i] / onward.sum() * ratios[j, i], i
        chance *= jumps[TARGET, FARTHEST + positions - last] if is_whole else 1
        expected[range(words), [positions if i is None else i for i in links]] += chance
        total += chance
    assert room.links[TARGET, :words, :positions] == pytest.approx(expected[:, :-1] / total, abs=1e-4)


def verb_final(count):
    """Pairs in a made-up language that moves the second word to the end, and their links."""
    draw = random.Random(0)
    names = ["".join(draw.choices("abcdefgh", k=5)) for _ in range(150)]
    for _ in range(count):
        words = draw.sample(names, draw.randint(3, 9))
        order = [0, *range(2, len(words)), 1]
        yield (
            " ".join(words),
            " ".join(words[i].upper()[::-1] + "x" for i in order),
            {f"{i}-{j}" for j, i in enumerate(order)},
        )


def test_a_reordered_cipher_is_aligned():
    sources, targets, gold = zip(*verb_final(500), strict=True)
    lines, _ = align_tokenised(sources, targets)
    assert sum(set(line.split()) == links for line, links in zip(lines, gold, strict=True)) >= 490
    assert align_tokenised(sources, targets, jobs=3)[0] == lines


def test_the_command_keeps_the_lines_in_step(tmp_path):
    sources, targets, gold = zip(*verb_final(500), strict=True)
    (tmp_path / "a").write_text("\n".join(["", "long " * 1001, *sources]) + "\n")
    (tmp_path / "b").write_text("\n".join(["x", "y", *targets]) + "\n")
    command = [sys.executable, "-m", "dragoman", "word-align", "a", "b", "-o", "links"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    lines = (tmp_path / "links").read_text().split("\n")
    assert (len(lines), lines[:2], set(lines[-2].split())) == (503, ["", ""], gold[-1])
    assert "1 pair" in result.stderr
