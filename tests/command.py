"""The `rig` command, run in this process as a user would type it."""

import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from rig.cli import main

PROJECT = Path(__file__).resolve().parents[1]


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def rig(tmp_path, monkeypatch, capsys):
    """It runs in an empty folder, which is `tmp_path`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["rig", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return Done(int(ending.value.code or 0), *capsys.readouterr())

    return run
