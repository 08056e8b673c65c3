import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from dragoman import Project, sample

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and sample files, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the public data in ../shared")
    return folder


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    """An English-Dari project, trained on the bundled sample. Tests change only copies of it."""
    folder = tmp_path_factory.mktemp("sample") / "Health"
    Project.create(folder, "en", "prs", corpora={"baseline.en": sample.pairs("baseline")}).close()
    return folder


@pytest.fixture
def new_copy(sample_folder, tmp_path):
    """Opens a fresh copy of the sample project, or of another."""
    opened = []

    def copy(original=None):
        folder = tmp_path / f"copy{len(opened)}"
        shutil.copytree(original.folder if original else sample_folder, folder)
        opened.append(Project.open(folder))
        return opened[-1]

    yield copy
    for project in opened:
        project.store.close()


@pytest.fixture
def project(new_copy):
    return new_copy()
