"""The three ways of learning from post-edits, on the Dari document in six chunks."""

import statistics

from benchmarks import corpora, options, ours, report
from benchmarks.corpora import sources, targets
from dragoman import Project
from dragoman.project.policies import Policy
from dragoman.project.scores import Scorer
from dragoman.project.simulation import simulate

_RUNS = {
    "report": (Policy.REPORT, 6),
    "whole-chunk": (Policy.WHOLE_CHUNK, 6),
    "segment-by-chunk": (Policy.SEGMENT, 6),
    "segment": (Policy.SEGMENT, None),
}


def main() -> None:
    parser = options.parser(__doc__)
    parser.add_argument("--only", choices=_RUNS, action="append", help="run only this")
    given = parser.parse_args()
    corpus = corpora.load(given.data, "en-prs", given.limit)
    references = targets(corpus.test)

    def row(project: Project, name: str) -> list[object]:
        policy, chunks = _RUNS[name]
        run = simulate(project, sources(corpus.test), references, policy=policy, chunks=chunks, frozen=False)
        scorer = Scorer(run.drafts, [references])
        curve = ", ".join(f"{scorer.scores(chunk).bleu:.1f}" for chunk in run.chunks)
        rounds = run.retrain_seconds
        cost = f"{statistics.fmean(rounds):.0f} ({min(rounds):.0f}-{max(rounds):.0f})" if rounds else ""
        return [name, *scorer.scores(), curve, cost]

    with (
        ours.scratch() as folder,
        Project.create(folder / "p", *corpus.languages, corpora={"base": corpus.train}) as project,
    ):
        report.table(
            "Policies",
            ["Policy", "BLEU", "chrF", "TER", "BLEU by chunk", "CPU s a round"],
            (row(project, name) for name in given.only or _RUNS),
        )


if __name__ == "__main__":
    main()
