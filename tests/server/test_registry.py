import shutil
import subprocess
import sys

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


_FIRST_COMPLETION = """
import gc, pathlib, sys
from numba.core.dispatcher import Dispatcher
from dragoman.server.registry import Registry

def loaded():
    return {(it.__name__, len(it.overloads)) for it in gc.get_objects() if issubclass(type(it), Dispatcher)}

project = Registry().open(pathlib.Path(sys.argv[1]))
before = loaded()
project.complete("The court is closed today.", "محکمه ب")
print(len(before) > 0, sorted(loaded() - before))
"""


def test_the_first_completion_waits_for_no_kernel(trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "DariLegal")
    command = [sys.executable, "-c", _FIRST_COMPLETION, folder]  # a process that has loaded none yet
    assert subprocess.check_output(command, text=True).strip() == "True []"
