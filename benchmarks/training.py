"""Training and tuning the Dari baseline, and a round of the report's loop, beside Moses with MGIZA."""

from benchmarks import corpora, options, ours, report
from benchmarks.measure import Cost, run
from benchmarks.peers import models


def main() -> None:
    given = options.parser(__doc__, "work", "moses", "mgiza").parse_args()
    corpus = corpora.load(given.data, "en-prs", given.limit)
    chunk = corpora.first_chunk(corpus)

    moses_baseline = models.moses(given, corpus)
    moses_round = models.moses_round(given, corpus, moses_baseline, chunk)
    with ours.scratch() as folder:
        project = folder / "project"
        baseline = ours.train(project, corpus)
        one_round = ours.learn(project, chunk)
        one_round += run([*ours.DRAGOMAN, "retrain", project, "--policy", "report", "--jobs", 1])

    report.table(
        "CPU seconds and peak megabytes"
        + ("" if given.redo else " (Moses's as recorded in the work folder)"),
        ["Work", "dragoman", "Moses", "of which tuning", "Times faster", "dragoman MB", "Moses MB"],
        [
            _row("Train and tune", baseline, moses_baseline),
            _row("A round of the loop", one_round, moses_round),
        ],
    )


def _row(name: str, our: Cost, model: models.MosesModel) -> list[object]:
    their = model.training + model.tuning
    return [name, our.cpu, their.cpu, model.tuning.cpu, their.cpu / our.cpu, our.megabytes, their.megabytes]


if __name__ == "__main__":
    main()
