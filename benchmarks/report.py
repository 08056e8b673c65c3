"""Results, as Markdown tables for the docs."""

from collections.abc import Iterable, Sequence


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as soon as it is known, as some take minutes."""
    print(f"\n{title}\n")
    print(_row(header))
    print("|---" * len(header) + "|", flush=True)
    for row in rows:
        print(_row(row), flush=True)


def _row(cells: Sequence[object]) -> str:
    return "| " + " | ".join(map(_cell, cells)) + " |"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.2f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
