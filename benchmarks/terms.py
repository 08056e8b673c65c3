"""The top 100 terms of the Dari document, against the model-labelled verdicts in terms.tsv."""

import csv
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks import corpora, options
from benchmarks.report import table
from dragoman import Project
from dragoman.formats.pairs import Pair
from dragoman.project.terms import find_terms

LABELS = Path(__file__).with_suffix(".tsv")


def verdicts():
    lines = (line for line in corpora.read_lines(LABELS) if not line.startswith("#"))
    return {(term, translation): verdict for term, translation, verdict in csv.reader(lines, delimiter="\t")}


def judge(project):
    started = time.process_time()
    found = find_terms(project, limit=100)
    seconds = time.process_time() - started
    known = verdicts()
    entries = [(term.source, term.translations[0].text if term.translations else "") for term in found]
    labels = [known.get(entry, "not labelled") for entry in entries]
    rows = [
        (rank, term.source, ", ".join(f"{text} ({n})" for text, n in term.translations), label)
        for rank, (term, label) in enumerate(zip(found, labels, strict=True), 1)
    ]
    table("The terms", ["Rank", "Term", "Translations", "Verdict"], rows)
    table(f"Found in {seconds:.1f} CPU s", ["Verdict", "Terms"], Counter(labels).most_common())


def main():
    arguments = options.parser(__doc__).parse_args()
    corpus = corpora.load(arguments.data, "en-prs", arguments.limit)
    with (
        tempfile.TemporaryDirectory() as folder,
        Project.create(Path(folder, "p"), "en", "prs", corpora={"base": corpus.train}) as project,
    ):
        project.learn_all(Pair(*pair) for pair in corpus.test)
        judge(project)


if __name__ == "__main__":
    main()
