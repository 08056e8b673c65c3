"""Words a second and BLEU on one thread, beside Moses2, over both decoders' search settings."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from benchmarks import corpora, options, ours, report
from benchmarks.corpora import Corpus, Pair, sources, targets
from benchmarks.measure import Cost, apart, converse, timed
from benchmarks.peers import models
from benchmarks.peers.moses import Moses, cube_pruning, stack_search
from benchmarks.peers.text import detokenised, tokenised
from dragoman import Project
from dragoman.engine.engine import Engine
from dragoman.text.keys import normalise
from dragoman.text.languages import language

_NAMES = ("ja-en", "en-prs")
_BEAMS = (5, 10, 25, 50, 200, 400)
_POPS = (25, 100, 1000)
_STACKS = (10, 50)
_COMPARED = (("--fast", "cube pruning 400"), ("default", "stack 200"))

Translator = Callable[[Sequence[str]], tuple[list[str], Cost]]


class Point(NamedTuple):
    system: str
    search: str
    speed: float
    bleu: float
    chrf: float
    megabytes: float


def main() -> None:
    parser = options.parser(__doc__, "work", "moses", "mgiza")
    parser.add_argument("--corpus", choices=_NAMES, action="append", help="only this one")
    parser.add_argument("--dev", action="store_true", help="use the text on which settings may be chosen")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="try more search settings, and plot them")
    given = parser.parse_args()
    curves = {}
    with ours.scratch() as folder:
        for name in given.corpus or _NAMES:
            corpus = corpora.load(given.data, name, given.limit)
            pairs = _unseen(corpus, given.dev)
            settings = [*_ours(given, corpus, folder / name), *_moses2(given, corpus)]
            curves[name] = [
                Point(system, search, *_measure(corpus, pairs, how)) for system, search, how in settings
            ]
            _report(f"{name}, {len(pairs)} sentences", curves[name])
    if given.plot:
        _plot(curves, given.plot)


def _unseen(corpus: Corpus, dev: bool) -> list[Pair]:
    """Pairs whose source is not in the training text, and comes only once."""
    if corpus.tune:
        pairs = corpus.tune if dev else corpus.test
    else:
        half = len(corpus.test) // 2
        pairs = (corpus.test[:half] if dev else corpus.test[half:])[::3]
    trained = set(sources(corpus.train))
    return [pair for pair in dict(pairs).items() if pair[0] not in trained]


def _ours(given: Namespace, corpus: Corpus, project: Path) -> Iterator[tuple[str, str, Translator]]:
    ours.train(project, corpus)
    command = [*ours.DRAGOMAN, "translate", project, "--jobs", 1]
    yield "dragoman", "--fast", partial(converse, [*command, "--fast"], ours.WARM_UP)
    yield "dragoman", "default", partial(converse, command, ours.WARM_UP)
    for beam in _BEAMS if given.plot else ():
        yield "dragoman", f"beam {beam}", partial(apart, _with_beam, project, beam)


def _with_beam(folder: Path, beam: int, lines: Sequence[str]) -> tuple[list[str], Cost]:
    """Through the engine, as training with each recipe would also change the weights."""
    with Project.open(folder) as project:
        base = project.engine.base
    engine = Engine(replace(base, recipe=replace(base.recipe, beam=beam)))
    engine.translate(ours.WARM_UP)
    return timed(lambda: [draft.text for draft in engine.translate_all((line, ()) for line in lines)])


def _moses2(given: Namespace, corpus: Corpus) -> Iterator[tuple[str, str, Translator]]:
    model = models.binarised(given, models.moses(given, corpus))

    def translate(search: Sequence[str], lines: Sequence[str]) -> tuple[list[str], Cost]:
        command = Moses(given.moses).moses2(model, search)
        if corpus.tokenised:
            return converse(command, ours.WARM_UP, lines)
        drafts, cost = converse(command, ours.WARM_UP, [*map(tokenised, lines)])
        return [*map(detokenised, drafts)], cost

    for pops in sorted((400, *_POPS)) if given.plot else [400]:
        yield "Moses2", f"cube pruning {pops}", partial(translate, cube_pruning(pops))
    for size in (*_STACKS, 200) if given.plot else [200]:
        yield "Moses2", f"stack {size}", partial(translate, stack_search(size))


def _measure(
    corpus: Corpus, pairs: Sequence[Pair], translate: Translator
) -> tuple[float, float, float, float]:
    lines = sources(pairs)
    drafts, cost = translate(lines)
    # A run of a few seconds is noisy, so the best of three counts. Each is a fresh process.
    seconds = min([cost.cpu, *(translate(lines)[1].cpu for _ in range(2 if cost.cpu < 3 else 0))])
    # Moses restores neither case nor digit style, and this is a test of search, so neither is scored.
    target = language(corpus.languages[1])
    folded = ([normalise(line, target).lower() for line in side] for side in (drafts, targets(pairs)))
    return sum(len(line.split()) for line in lines) / seconds, *corpus.scores(*folded), cost.megabytes


def _report(title: str, points: Sequence[Point]) -> None:
    report.table(title, ["System", "Search", "Words a CPU second", "BLEU", "chrF", "Peak MB"], points)
    print()
    found = {point.search: point for point in points}
    for our, their in ((found[our], found[their]) for our, their in _COMPARED):
        speed, bleu = our.speed / their.speed, our.bleu - their.bleu
        print(f"{our.search} against {their.search}: {speed:.2f} times the speed, at {bleu:+.2f} BLEU")


def _plot(curves: dict[str, list[Point]], path: Path) -> None:
    figure = Figure(figsize=(5.5 * len(curves), 4.2), layout="constrained")
    for number, (name, points) in enumerate(curves.items(), 1):
        axes = figure.add_subplot(1, len(curves), number, title=name, xscale="log")
        series: dict[str, list[Point]] = {}
        for point in points:
            series.setdefault(f"{point.system}, {point.search.rstrip(' 0123456789')}", []).append(point)
            size = point.search.split()[-1]
            if size.isdigit():
                axes.annotate(size, (point.speed, point.bleu), (4, 4), textcoords="offset points", size=8)
        for label, line in series.items():
            style = "s--" if line[0].system == "Moses2" else "o-" if len(line) > 1 else "D"
            axes.plot([point.speed for point in line], [point.bleu for point in line], style, label=label)
        axes.set(xlabel="Source words a CPU second", ylabel="BLEU")
        axes.xaxis.set(major_locator=LogLocator(subs=(1, 3)), minor_formatter=NullFormatter())
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=130)


if __name__ == "__main__":
    main()
