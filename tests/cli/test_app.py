import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def python(*arguments):
    return subprocess.run([sys.executable, "-X", "utf8", *arguments], capture_output=True, encoding="utf-8")


def test_the_reference_is_the_commands_own_help():
    generated = python(ROOT / "scripts/command-reference").stdout
    assert "## train" in generated
    documented = (ROOT / "docs/commands.md").read_text("utf-8")
    assert documented == generated, "run scripts/command-reference > docs/commands.md"


def test_help_loads_none_of_the_library():
    imported = python("-X", "importtime", "-m", "dragoman", "--help").stderr.split()
    assert "dragoman.cli.app" in imported
    assert not {"numpy", "numba", "regex", "sqlite3", "fastapi", "rich"} & set(imported)


def test_an_error_is_one_line(tmp_path):
    done = python("-m", "dragoman", "status", tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == f"Error: There is no project in {tmp_path}. `dragoman train` makes one.\n"
