"""The demo's model-written English-Dari text. README.md in this folder describes it."""

from pathlib import Path

FOLDER = Path(__file__).parent


def pairs(name: str) -> list[tuple[str, str]]:
    """The English and Dari sentences of "baseline" or "document"."""
    english, dari = ((FOLDER / f"{name}.{code}").read_text("utf-8").splitlines() for code in ("en", "prs"))
    return list(zip(english, dari, strict=True))
