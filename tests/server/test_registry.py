import shutil

import pytest

from dragoman.errors import ConflictError, InputError
from dragoman.server.registry import Registry


@pytest.mark.parametrize(
    "name", ["", ".", "..", "../up", "a/b", "a\\b", "API", "translate", "nul", "a\n", "x" * 61]
)
def test_a_new_project_cannot_leave_the_workspace_or_hide_a_route(registry, name):
    with pytest.raises(InputError):
        registry.folder_for(name)


def test_names_are_unique_whatever_their_case(registry, trained):
    assert registry.folder_for("حقوق دری") == registry.workspace / "حقوق دری"
    with pytest.raises(ConflictError):
        registry.folder_for("darilegal")
    with pytest.raises(ConflictError):
        registry.open(trained)


def test_a_damaged_project_does_not_hold_up_the_workspace(trained, tmp_path):
    for name in ("Damaged", "Whole"):
        shutil.copytree(trained, tmp_path / name)
    (tmp_path / "Damaged" / "log.sqlite").write_bytes(b"not a log" * 100)
    (tmp_path / "notes").mkdir()
    registry = Registry(tmp_path)
    registry.open_workspace()
    assert [project.name for project in registry] == ["Whole"]
    registry.close()
