"""How the shelf fared in a run, in built-in types that can cross between processes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TypedDict

from rig.shelf.config import BoardEntry
from rig.shelf.journal import ShelfJournal, Topic
from rig.shelf.wear import Wear, WearRow, describe_wear
from rig.verdict import RigProblem


class Trouble(TypedDict):
    board: str
    cause: str
    remedy: str


class RecoveryRow(TypedDict):
    board: str
    cause: str
    cure: str  # The action that worked. These keys are those of results.json.
    time: float


class Health(TypedDict):
    quarantined: list[Trouble]
    missing_cameras: list[Trouble]
    recoveries: list[RecoveryRow]
    wear: list[WearRow]


def take_stock(entries: Sequence[BoardEntry], journal: ShelfJournal, wear: Wear) -> Health:
    def troubles(topic: Topic) -> list[Trouble]:
        firsts = filter(None, (journal.first(topic, entry) for entry in entries))
        return [Trouble(board=e.board, cause=e.cause, remedy=e.detail) for e in firsts]

    rows = []
    for entry in entries:
        with suppress(RigProblem):  # A damaged ledger is reported by whatever wants to save.
            rows.append(wear.row(entry))
    return Health(
        quarantined=troubles(Topic.QUARANTINED),
        missing_cameras=troubles(Topic.CAMERA_MISSING),
        recoveries=[
            RecoveryRow(board=event.board, cause=event.cause, cure=event.detail, time=event.time)
            for event in journal.events(Topic.RECOVERED)
        ],
        wear=[row for row in rows if row],
    )


def merge_health(reports: Iterable[Health]) -> Health:
    """Join several workers' reports. Those on one host overlap."""
    quarantined: dict[tuple[str, str], Trouble] = {}
    cameras: dict[tuple[str, str], Trouble] = {}
    recoveries: dict[tuple[float, str], RecoveryRow] = {}
    wear: dict[tuple[str, int], WearRow] = {}
    for report in reports:
        quarantined |= {(row["board"], row["cause"]): row for row in report["quarantined"]}
        cameras |= {(row["board"], row["cause"]): row for row in report["missing_cameras"]}
        recoveries |= {(row["time"], row["board"]): row for row in report["recoveries"]}
        for row in report["wear"]:
            # Two hosts may use one name. The count before the run tells their boards apart.
            board = (row["board"], row["lifetime"] - row["run"])
            if board not in wear or row["run"] > wear[board]["run"]:
                wear[board] = row
    return Health(
        quarantined=list(quarantined.values()),
        missing_cameras=list(cameras.values()),
        recoveries=[recoveries[key] for key in sorted(recoveries)],
        wear=list(wear.values()),
    )


def describe_health(health: Health) -> list[str]:
    """Lines for a run's summary. There are none if nothing went wrong and nothing was saved."""
    lines = []
    for opening, troubles in (
        ("quarantined", health["quarantined"]),
        ("no camera for", health["missing_cameras"]),
    ):
        for trouble in troubles:
            lines.append(f"{opening} {trouble['board']}: {trouble['cause']}")
            if trouble["remedy"]:
                lines.append(f"  remedy: {trouble['remedy']}")
    for board in dict.fromkeys(row["board"] for row in health["recoveries"]):
        lines.append(_describe_recoveries([r for r in health["recoveries"] if r["board"] == board]))
    return lines + [f"flash wear on {describe_wear(row)}" for row in health["wear"] if row["run"]]


def _describe_recoveries(rows: Sequence[RecoveryRow]) -> str:
    first = rows[0]
    if len(rows) == 1:
        return f"recovered {first['board']} by {first['cure']}: {first['cause']}"
    actions = ", ".join(
        f"{n} by {action}" for action, n in Counter(r["cure"] for r in rows).items()
    )
    return f"recovered {first['board']} {len(rows)} times ({actions}), first from: {first['cause']}"
