"""Train the peers' models ahead of the benchmarks, which otherwise do so when they first need one."""

from collections.abc import Iterator

from benchmarks import corpora, options, report
from benchmarks.peers import models


def main() -> None:
    given = options.parser(__doc__, "work", "moses", "mgiza", "python").parse_args()

    def rows() -> Iterator[list[object]]:
        for name in ("ja-en", "en-prs"):
            corpus = corpora.load(given.data, name, given.limit)
            model = models.moses(given, corpus)
            models.binarised(given, model)
            yield [f"Moses, {name}", model.training.cpu, model.tuning.cpu]
        model = models.moses_round(given, corpus, model, corpora.first_chunk(corpus))
        yield ["Moses, a round of en-prs", model.training.cpu, model.tuning.cpu]
        models.thot(given, corpus)

    report.table("CPU seconds", ["Model", "Training", "Tuning"], rows())


if __name__ == "__main__":
    main()
