import pytest

from dragoman.formats.pairs import PairReader
from dragoman.text.languages import language


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a new file, and return its path."""

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def read():
    """The texts of the pairs in some files, and the report on the last."""

    def read(*paths, source="en", target="prs"):
        reader = PairReader(paths, language(source), language(target))
        return [pair[:2] for pair in reader], reader.reports[-1]

    return read
