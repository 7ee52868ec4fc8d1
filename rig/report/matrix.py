"""Scenarios against boards, file by file."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from rig.report.records import Entry
from rig.verdict import Verdict

NO_BOARD = ""


@dataclass(frozen=True)
class Row:
    name: str
    cells: dict[str, list[Entry]]  # By board.

    @property
    def entries(self) -> list[Entry]:
        return [entry for cell in self.cells.values() for entry in cell]

    @property
    def calm(self) -> bool:
        return not any(entry.in_trouble for entry in self.entries)

    @property
    def duration_s(self) -> float:
        return max(entry.duration_s for entry in self.entries)


@dataclass(frozen=True)
class FileRows:
    file: str
    rows: list[Row]

    def counts(self, board: str) -> Counter[Verdict]:
        return Counter(entry.verdict for row in self.rows for entry in row.cells.get(board, []))

    @property
    def duration_s(self) -> float:
        return sum(row.duration_s for row in self.rows)


def arrange(entries: list[Entry]) -> list[FileRows]:
    """Files with trouble come first, and rows are in the order of their file."""
    files: defaultdict[str, dict[str, Row]] = defaultdict(dict)
    for entry in sorted(entries, key=lambda entry: (entry.file, entry.line or 0)):
        row = files[entry.file].setdefault(entry.name, Row(entry.name, {}))
        row.cells.setdefault(entry.board, []).append(entry)
    arranged = [FileRows(file, list(rows.values())) for file, rows in files.items()]
    return sorted(arranged, key=lambda group: all(row.calm for row in group.rows))
