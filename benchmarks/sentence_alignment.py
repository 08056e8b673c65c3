"""Sentence alignment against known answers: line-aligned corpora with sentences dropped and merged.

Usage: python benchmarks/sentence_alignment.py DATA [accuracy] [udhr] [scale]
"""

import random
import resource
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from dragoman.alignment.sentences.aligner import align_sentences
from dragoman.text.languages import language

NOISE = 0.05


def lines(path):
    return path.read_bytes().decode().rstrip("\n").split("\n")


def corpus(data, stem, code):
    return list(zip(lines(data / f"{stem}.en"), lines(data / f"{stem}.{code}"), strict=True))


def damage(sentences, rng, missing):
    """The numbers of the original lines that make up each line of a damaged copy."""
    groups, merging = [], False
    for number in range(len(sentences)):
        if rng.random() < NOISE or number in missing:
            merging = False
            continue
        if merging:
            groups[-1].append(number)
        else:
            groups.append([number])
        merging = rng.random() < NOISE
    return groups


def true_beads(source, target):
    """The smallest groups of lines that share no original line with any other group."""
    line_of = [{n: at for at, group in enumerate(side) for n in group} for side in (source, target)]
    beads = []
    for number in sorted(line_of[0].keys() & line_of[1].keys()):
        i, j = line_of[0][number], line_of[1][number]
        if beads and (i < beads[-1][0].stop or j < beads[-1][1].stop):
            beads[-1] = (range(beads[-1][0].start, i + 1), range(beads[-1][1].start, j + 1))
        else:
            beads.append((range(i, i + 1), range(j, j + 1)))
    return set(beads)


def damaged(pairs, seed, missing=((), ())):
    """Two documents of one-sentence paragraphs, and their true beads."""
    rng = random.Random(seed)
    groups = [damage(pairs, rng, missing[side]) for side in (0, 1)]
    texts = [[[" ".join(pairs[n][side] for n in group)] for group in groups[side]] for side in (0, 1)]
    return tuple(texts), true_beads(*groups)


@dataclass
class Tally:
    """A bead is right only if it has exactly the true sentences on both sides."""

    true: int = 0
    found: list = field(default_factory=list)  # (confidence, whether right)
    seconds: float = 0.0

    def run(self, cases, code, known=()):
        started = time.process_time()
        found = align_sentences([texts for texts, _ in cases], language("en"), language(code), known=known)
        self.seconds += time.process_time() - started
        for beads, (_, truth) in zip(found, cases, strict=True):
            self.true += len(truth)
            self.found += [(bead.confidence, (bead.source, bead.target) in truth) for bead in beads]
        return self

    def row(self, name):
        right = sum(right for _, right in self.found)
        precision, recall = right / max(len(self.found), 1), right / self.true
        f1 = 2 * right / (len(self.found) + self.true)
        print(f"| {name} | {precision:.3f} | {recall:.3f} | {f1:.3f} | {self.seconds:.1f} |", flush=True)
        return self


def one_by_one(cases, code, known=()):
    tally = Tally()
    for case in cases:
        tally.run([case], code, known)
    return tally


def short_documents(pairs, size=100):
    return [damaged(pairs[at : at + size], at) for at in range(0, len(pairs) - size + 1, size)]


def accuracy(data):
    dari = corpus(data, "en-prs/doc", "prs")
    held_out = dari[len(dari) // 2 :]
    print("| Documents | Precision | Recall | F1 | CPU s |\n|---|---|---|---|---|")
    tallies = [
        one_by_one([damaged(dari, 1)], "prs").row("Dari document"),
        one_by_one([damaged(held_out, 2)], "prs").row("Its second half alone"),
        one_by_one(short_documents(held_out), "prs").row("That half as 100-sentence documents, each alone"),
    ]
    Tally().run(short_documents(held_out), "prs").row("The same, as one folder")
    base = corpus(data, "en-prs/base", "prs")
    one_by_one(short_documents(held_out), "prs", base).row("The same, each alone, with a project")
    one_by_one([damaged(dari, 3, ((), range(1800, 2400)))], "prs").row("600 sentences missing from the Dari")
    one_by_one([damaged(dari, 4, (range(500), range(2600, 3071)))], "prs").row(
        "500 missing from the start of the English, 471 from the end of the Dari"
    )
    for name, stem, code, part in [
        ("Pashto news", "en-ps/base", "ps", slice(7190, None)),
        ("Japanese Wikipedia", "large/test", "ja", slice(None)),
        ("Italian, unrelated short sentences", "it-en/test", "it", slice(None)),
        ("Chinese, unrelated short sentences", "zh-en/test", "zh", slice(None)),
    ]:
        pairs = corpus(data, stem, code)[part]
        tallies.append(one_by_one([damaged(pairs, 5)], code).row(f"{name}, {len(pairs):,}"))
    calibration([bead for tally in tallies for bead in tally.found])

    strangers = ([[en] for en, _ in dari[1600:2100]], [[prs] for _, prs in dari[2400:2900]])
    found = Tally().run([(strangers, set())], "prs").found
    print(f"\nTwo different texts on one subject, 500 sentences each: {len(found)} pairs")


def calibration(found):
    print("\n| Confidence | Pairs | Mean confidence | Right |\n|---|---|---|---|")
    for low, high in [(0, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 0.99), (0.99, 1)]:
        if group := [bead for bead in found if low < bead[0] <= high]:
            mean, right = (sum(column) / len(group) for column in zip(*group, strict=True))
            print(f"| {low} to {high} | {len(group):,} | {mean:.3f} | {right:.3f} |")


def scale(data):
    pairs = corpus(data, "large/train", "ja")[:60_500]
    case = damaged(pairs, 6, ((), range(20_000, 25_000)))
    del pairs
    Tally().run([case], "ja").row("{:,} English and {:,} Japanese sentences".format(*map(len, case[0])))
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    for part in sys.argv[2:] or ["accuracy", "udhr", "scale"]:
        {"accuracy": accuracy, "scale": scale}[part](Path(sys.argv[1]))
