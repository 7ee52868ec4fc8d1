"""The plugin that `rig nightly` adds to pytest. It leaves out what is not for tonight."""

import os
import threading
from pathlib import Path

import pytest
from filelock import FileLock

from rig.files.storage import write_atomically
from rig.jobs.nightly import testing
from rig.plugin.ending import CancellableSession
from rig.plugin.fixtures import uses_rig
from rig.plugin.items import case_of
from rig.plugin.session import RigSession, as_usage_error
from rig.runner.runner import Case
from rig.shelf.config import BoardEntry

_FOLDER = Path(os.environ[testing.FOLDER_VARIABLE])
_BRIEFING = testing.BRIEFING_FILE.validate_json((_FOLDER / testing.BRIEFING).read_bytes())


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    option, request = config.option, _BRIEFING.request
    # In place of the project's own options, which the command line could only add to.
    option.rig_board, option.rig_shelf = list(request.boards), request.shelf_file
    option.rig_strict = request.strict or None
    option.rig_allow_flash = request.allow_flash or None
    option.rig_firmware = option.rig_over_budget = None
    option.rig_update_goldens = option.rig_update_expects = None
    rig_session = RigSession.of(config)
    rig_session.run_id = request.run_id  # The whole night shares one budget and one quarantine.
    for board, allowance in _BRIEFING.allowances.items():
        rig_session.shelf.limit_saves(board, allowance.saves)
    if not hasattr(config, "workerinput"):
        cancellation = CancellableSession.of(config)
        threading.Thread(target=_follow_the_night, args=[cancellation], daemon=True).start()


def _follow_the_night(cancellation: CancellableSession) -> None:
    with FileLock(_FOLDER / testing.RUNNING):
        cancellation.cancel()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    boards = {entry.name: entry for entry in RigSession.of(config).shelf.entries}
    with as_usage_error():
        cases = {item: case_of(item) for item in items if uses_rig(item)}
    left_out = {item for item, case in cases.items() if _is_for_another(item, case, boards)}
    costs: testing.Costs = {}
    for board, allowance in _BRIEFING.allowances.items():
        saving = costs[board] = {}
        names = {
            item: testing.turn_name(case.file, case.name)
            for item, case in cases.items()
            if case.only == board and item not in left_out
        }
        for item, name in names.items():
            seen = _BRIEFING.saves_seen.get(name, 0)
            foreseen = max(cases[item].needs.saves, seen, int(allowance.saves_unseen))
            if cost := allowance.turns.cost(name, foreseen):
                saving[name] = cost
        waiting = saving.keys() - allowance.turns.choose(saving, allowance.saves)
        left_out |= {item for item, name in names.items() if name in waiting}
    write_atomically(_FOLDER / testing.COSTS, testing.COSTS_FILE.dump_json(costs))
    config.hook.pytest_deselected(items=[item for item in items if item in left_out])
    items[:] = [item for item in items if item not in left_out]


def _is_for_another(item: pytest.Item, case: Case, boards: dict[str, BoardEntry]) -> bool:
    """A test that suits no board at all stays in, and its result says why."""
    needs_camera = "camera" in getattr(item, "fixturenames", ())

    def suits(board: BoardEntry) -> bool:
        return case.needs.labels <= board.labels and (board.has_camera or not needs_camera)

    if case.only is None or suits(boards[case.only]):
        return False
    return _BRIEFING.is_simulated or any(map(suits, boards.values()))
