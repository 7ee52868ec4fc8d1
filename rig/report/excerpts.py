"""The lines of a scenario or test around the one that failed."""

import functools
from pathlib import Path

from rig.files.text import read_text
from rig.report.records import SourceLine
from rig.verdict import BadInput, Result

LINES_BEFORE = 8
LINES_AFTER = 3
MOST_COLUMNS = 200


class Excerpts:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._lines = functools.lru_cache(maxsize=8)(self._read)

    def around(self, result: Result) -> list[SourceLine]:
        if not result.file or not result.line:
            return []
        first = max(1, result.line - LINES_BEFORE)
        lines = self._lines(result.file)[first - 1 : result.line + LINES_AFTER]
        return [SourceLine(number, text[:MOST_COLUMNS]) for number, text in enumerate(lines, first)]

    def _read(self, file: str) -> list[str]:
        try:
            return read_text(self._root / file).rstrip("\n").split("\n")
        except BadInput:
            return []
