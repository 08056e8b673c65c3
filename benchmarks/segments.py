"""The time to draft a segment of the Dari document, and to learn its post-edit, beside Thot."""

from benchmarks import corpora, options, ours, report
from benchmarks.peers import models
from dragoman import Project

_RUNNING_TEXT = 141  # the lines before this are short utterances


def main() -> None:
    parser = options.parser(__doc__, "work", "python")
    parser.add_argument("--segments", type=int, default=700, help="how many to play (default: %(default)s)")
    given = parser.parse_args()
    corpus = corpora.load(given.data, "en-prs", given.limit)
    pairs = corpus.test[0 if given.limit else _RUNNING_TEXT :][: given.segments]

    _, thot, _ = models.thot(given, corpus).play(pairs)
    with ours.scratch() as folder:
        ours.train(folder / "project", corpus)
        with Project.open(folder / "project") as project:
            times = ours.play(project, pairs)

    rows = []
    for step, peer_step, name in (
        ("draft", "draft", "Draft"),
        ("draft", "search", "Draft, against Thot's search alone"),
        ("learn", "learn", "Learn"),
        ("learn wall", "learn", "Learn, in wall time for dragoman"),
    ):
        figures = zip(ours.SPREAD, ours.spread(times[step]), ours.spread(thot[peer_step]), strict=True)
        rows += [[name, figure, our, their, their / our] for figure, our, their in figures]
    header = ["Step", "Figure", "dragoman", "Thot", "Times faster"]
    report.table(f"CPU milliseconds a segment, over {len(pairs)} segments", header, rows)


if __name__ == "__main__":
    main()
