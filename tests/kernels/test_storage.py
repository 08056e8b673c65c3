import numpy as np
import pytest

from dragoman.errors import DamagedModelError
from dragoman.kernels.ragged import Ragged
from dragoman.kernels.storage import load_tree, save_tree
from dragoman.kernels.tables import INDEX


@pytest.fixture
def folder(tmp_path):
    table = np.array([(5, 6), (0, 0), (-7, 8)], INDEX)
    save_tree(
        tmp_path,
        3,
        {"rows": Ragged.of([[1, 2], [], [3]]), "rest": (table, ["", "محکمه"], [], np.zeros((0, 2)), 1.5)},
    )
    return tmp_path


def test_a_tree_comes_back(folder):
    tree = load_tree(folder, 3, [Ragged], [INDEX])
    table, lines, none, empty, number = tree["rest"]
    assert tree["rows"].row(2).tolist() == [3]
    assert (table.tolist(), lines, none, empty.shape, number) == (
        [(5, 6), (0, 0), (-7, 8)],
        ["", "محکمه"],
        [],
        (0, 2),
        1.5,
    )


@pytest.mark.parametrize("name", ["arrays.bin", "manifest.json"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-20],
        lambda data: b"",
        lambda data: data.replace(b"\x03", b"\x04").replace(b"64", b"32"),
    ],
)
def test_damage_is_noticed(folder, name, damage):
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(DamagedModelError):
        load_tree(folder, 3, [Ragged], [INDEX])


@pytest.mark.parametrize("expected", [(4, [Ragged], [INDEX]), (3, [], [INDEX]), (3, [Ragged], [])])
def test_other_versions_and_types_are_refused(folder, expected):
    with pytest.raises(DamagedModelError):
        load_tree(folder, *expected)
