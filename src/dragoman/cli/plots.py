"""Learning curves as pictures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from dragoman.cli.options import check_output
from dragoman.errors import InputError

_FORMATS = ("png", "svg", "pdf")


def check(path: Path | None) -> None:
    check_output(path)
    if path and path.suffix[1:].lower() not in _FORMATS:
        raise InputError(f"{path}: a plot can be written as .png, .svg or .pdf.")


def draw(path: Path, title: str, panels: Mapping[str, Sequence[Sequence[float]]]) -> None:
    """A panel for each measure, with its value in each chunk, and then the frozen model's if there is one."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    from dragoman.formats.output import replacing

    figure = Figure(figsize=(2 + 3.2 * len(panels), 3.6), dpi=130, layout="constrained")
    figure.suptitle(title, parse_math=False)
    for number, (measure, (values, *frozen)) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), number, title=measure, xlabel="Chunk")
        chunks = range(1, len(values) + 1)
        axes.plot(chunks, values, "o-", color="#0b6e99", label="Learning")
        for others in frozen:
            axes.plot(chunks, others, "s--", color="#8a8a8a", label="No learning")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
        if frozen and number == 1:
            axes.legend(frameon=False)
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())
