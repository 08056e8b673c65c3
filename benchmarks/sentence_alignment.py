"""Sentence alignment against known answers: line-aligned corpora with sentences dropped and merged."""

import csv
import random
import re
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import measure, options
from benchmarks.corpora import read_lines, read_pairs, write_lines
from benchmarks.report import table
from dragoman.alignment.sentences.aligner import align_sentences
from dragoman.project.archives import SURE, align_paths
from dragoman.text.languages import language

NOISE = 0.05
SCORES = ["Precision", "Recall", "F1", "Sure pairs: precision", "recall"]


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

    def scores(self):
        right = sum(right for _, right in self.found)
        sure = [right for confidence, right in self.found if confidence >= SURE]
        shares = [(right, len(self.found)), (right, self.true), (2 * right, len(self.found) + self.true)]
        shares += [(sum(sure), len(sure)), (sum(sure), self.true)]
        return [f"{part / max(whole, 1):.3f}" for part, whole in shares]


def one_by_one(cases, code, known=()):
    tally = Tally()
    for case in cases:
        tally.run([case], code, known)
    return tally


def short_documents(pairs, size=100):
    return [damaged(pairs[at : at + size], at) for at in range(0, len(pairs) - size + 1, size)]


def accuracy(data):
    """Settings were chosen on the Dari document's first half, the first Pashto news, and the dev sets."""
    dari = read_pairs(data / "en-prs/doc", "en", "prs")
    base = read_pairs(data / "en-prs/base", "en", "prs")
    half = dari[len(dari) // 2 :]
    short = short_documents(half)
    chapter = damaged(dari, 3, ((), range(1800, 2400)))
    ends = damaged(dari, 4, (range(500), range(2571, 3071)))
    one_by_one(short[:1], "prs")  # loads the compiled code
    tallies = {
        "Dari document, 3,071 sentences": one_by_one([damaged(dari, 1)], "prs"),
        "600 sentences missing from the Dari": one_by_one([chapter], "prs"),
        "The first 500 English and last 500 Dari missing": one_by_one([ends], "prs"),
        "Its second half alone": one_by_one([damaged(half, 2)], "prs"),
        "That half as 100-sentence documents, each alone": one_by_one(short, "prs"),
        "The same, each with a project of 8,190 pairs": one_by_one(short, "prs", base),
        "The same, as one folder": Tally().run(short, "prs"),
    }
    for name, stem, code, first in [
        ("Pashto news", "en-ps/base", "ps", 7190),
        ("Japanese Wikipedia", "large/test", "ja", 0),
        ("Italian, short unconnected sentences", "it-en/test", "it", 0),
        ("Chinese, short unconnected sentences", "zh-en/test", "zh", 0),
    ]:
        pairs = read_pairs(data / stem, "en", code)[first:]
        tallies[f"{name}, {len(pairs):,}"] = one_by_one([damaged(pairs, 5)], code)
        tallies[f"{name.partition(',')[0]}, 100 at a time"] = one_by_one(short_documents(pairs), code)
    rows = [[name, *tally.scores(), tally.seconds] for name, tally in tallies.items()]
    table("With 5% of sentences dropped and 5% merged on each side", ["Documents", *SCORES, "CPU s"], rows)

    held_out = [bead for tally in list(tallies.values())[3:] for bead in tally.found]
    table("Confidence, on held-out text", ["Confidence", "Pairs", "Mean", "Right"], calibration(held_out))

    rows = []
    for size in (30, 100, 500):
        texts = [[en] for en, _ in dari[1600:][:size]], [[prs] for _, prs in dari[2400:][:size]]
        found = Tally().run([(texts, set())], "prs").found
        rows.append([size, len(found), sum(confidence >= SURE for confidence, _ in found)])
    table("Two different texts on one subject", ["Sentences", "Pairs", "Sure"], rows)


def calibration(found):
    for low, high in [(0, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 0.99), (0.99, 1)]:
        if group := [bead for bead in found if low < bead[0] <= high]:
            means = (f"{sum(column) / len(group):.3f}" for column in zip(*group, strict=True))
            yield [f"{low} to {high}", len(group), *means]


def udhr(data):
    """The Declaration has no sentence-level answers, but no pair may join two different articles."""
    heading = re.compile(r"Article \d+$|.{0,20}ماده.{0,20}$")
    rows = []
    for code in ("prs", "ps"):
        paths = data / "legal/udhr-document.en", data / f"legal/udhr-document.{code}"
        found = align_paths(*paths, "en", code).rows
        articles = [
            articles_of([row[side] for row in found], read_lines(paths[side]), heading) for side in (0, 1)
        ]
        pairs = [
            (row, a == b) for row, a, b in zip(found, *articles, strict=True) if row.source and row.target
        ]
        headings = sum(bool(heading.match(row.source) and heading.match(row.target)) for row, _ in pairs)
        sure = sum(not row.doubtful for row, _ in pairs)
        same = sum(same for _, same in pairs)
        rows.append([language(code).name, len(pairs), sure, same, headings, len(found) - len(pairs)])
    header = ["Language", "Pairs", "Sure", "Within one article", "Headings paired, of 30", "Left over"]
    table("The Universal Declaration of Human Rights, unsegmented", header, rows)


def articles_of(texts, lines, heading):
    """For each of a document's consecutive pieces, the articles that its letters lie in."""
    owners, article = [], 0
    for line in lines:
        article += bool(heading.match(line))
        owners += [article] * sum(map(str.isalpha, line))
    letters = iter(owners)
    return [{next(letters) for letter in text if letter.isalpha()} for text in texts]


def scale(data):
    """The whole command, from text files to a sheet."""
    pairs = read_pairs(data / "large/train", "en", "ja")[:60_500]
    texts, truth = damaged(pairs, 6, ((), range(20_000, 25_000)))
    with tempfile.TemporaryDirectory() as folder:
        paths = [write_lines(Path(folder, f"{n}.txt"), (line for (line,) in texts[n])) for n in (0, 1)]
        flags = ["--from", "en", "--to", "ja", "--segmented", "-o", Path(folder, "pairs.tsv")]
        cost = measure.run([sys.executable, "-m", "dragoman", "align", *paths, *flags])
        rows = list(csv.reader(read_lines(Path(folder, "pairs.tsv"))[1:], delimiter="\t"))
    true = {
        tuple(letters("".join(texts[n][at][0] for at in span)) for n, span in enumerate(bead))
        for bead in truth
    }
    found = [(float(row[2]), (letters(row[0]), letters(row[1])) in true) for row in rows if row[2]]
    name = "{:,} English and {:,} Japanese sentences, 5,000 missing in one piece".format(*map(len, texts))
    row = [name, *Tally(len(truth), found).scores(), cost.cpu, cost.megabytes]
    table("At scale", ["Documents", *SCORES, "CPU s", "Peak MB"], [row])


def letters(text):
    return re.sub(r"\W+", "", text)


def main():
    parts = {part.__name__: part for part in (accuracy, udhr, scale)}
    parser = options.parser(__doc__)
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        parts[name](arguments.data)


if __name__ == "__main__":
    main()
