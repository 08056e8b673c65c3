"""BLEU and chrF with the defaults: documents played segment by segment, and test sets without learning."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import corpora, options, ours, report
from benchmarks.corpora import Corpus, read_lines, sources, targets, write_pairs
from benchmarks.measure import run

_DOCUMENTS = ("en-prs", "en-ps")
_NAMES = (*_DOCUMENTS, "ja-en", "zh-en", "it-en")


def main() -> None:
    parser = options.parser(__doc__)
    parser.add_argument("--corpus", choices=_NAMES, action="append", help="only this one; may be repeated")
    given = parser.parse_args()
    with ours.scratch() as folder:
        rows = (
            row
            for name in given.corpus or _NAMES
            for row in _rows(folder / name, corpora.load(given.data, name, given.limit))
        )
        report.table("Quality", ["Corpus", "Lines", "Learning", "BLEU", "chrF"], rows)


def _rows(project: Path, corpus: Corpus) -> Iterator[list[object]]:
    ours.train(project, corpus)
    drafts = {"none": ours.translate(project, sources(corpus.test))}
    parts = {"all": 0}
    if corpus.name in _DOCUMENTS:
        played = project.with_name("played.txt")
        document = write_pairs(project.with_name("document"), corpus.test)
        run([*ours.DRAGOMAN, "simulate", project, *document, "-o", played])
        drafts["each segment"] = read_lines(played)
        parts["second half"] = len(corpus.test) // 2
    for part, start in parts.items():
        for learning, lines in drafts.items():
            yield [corpus.name, part, learning, *corpus.scores(lines[start:], targets(corpus.test[start:]))]


if __name__ == "__main__":
    main()
