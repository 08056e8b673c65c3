"""The command, run in this process: a new one would spend a second on loading the engine."""

import logging
import sys
from typing import NamedTuple

import pytest

from dragoman.cli import main


class Done(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def dragoman(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    logger = logging.getLogger("dragoman")
    for name in ("handlers", "propagate", "level"):
        monkeypatch.setattr(logger, name, getattr(logger, name))

    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["dragoman", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        code = stop.value.code
        done = Done(1, out, err + code) if isinstance(code, str) else Done(code or 0, out, err)
        assert bool(done.code) == fails, done.err
        return done

    return run
