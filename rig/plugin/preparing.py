"""What happens on each host before the first test: the cost is stated and the boards flashed."""

from collections import Counter
from dataclasses import dataclass, field

import pytest

from rig.plugin.bench import RigSession
from rig.plugin.cases import address_of, case_of
from rig.plugin.ending import CancellableSession
from rig.plugin.firmware import chosen_image, flash_boards
from rig.report.digest import counted
from rig.verdict import BadInput, FirmwareFailure, RigError, Verdict


@dataclass
class PlannedTest:
    name: str
    file: str
    line: int | None
    address: str  # As typed on the command line.
    board: str | None = None  # The one that it must run on.


@dataclass
class Plan:
    tests: dict[str, PlannedTest] = field(default_factory=dict)
    source: str = ""
    notices: list[str] = field(default_factory=list)
    bad_input: str = ""
    refusal: str = ""  # Why no test can run here.
    verdict: Verdict = Verdict.RIG_ERROR  # Of the refusal.


def prepare(session: pytest.Session, tests: list[pytest.Item]) -> None:
    option = session.config.option
    rig_session = RigSession.of(session.config)
    will_not_run = option.collectonly or option.setupplan
    will_not_run |= bool(session.testsfailed) and not option.continue_on_collection_errors
    CancellableSession.of(session.config)
    if will_not_run or not rig_session.briefing.get("leads", True):
        return
    plan = Plan()
    try:
        _fill_in(plan, rig_session, tests)
    except (BadInput, pytest.UsageError) as problem:
        plan.bad_input = str(problem)
    except RigError as error:
        plan.refusal = str(error)
    except FirmwareFailure as failure:
        plan.refusal, plan.verdict = str(failure), Verdict.FAILED
    rig_session.send("plan", plan)


def _fill_in(plan: Plan, rig_session: RigSession, tests: list[pytest.Item]) -> None:
    cases = [case_of(item) for item in tests]
    for item, case in zip(tests, cases, strict=True):
        plan.tests[case.test_id] = PlannedTest(
            case.name, case.file, case.line, address_of(item), case.only
        )
    plan.source = rig_session.shelf.source
    plan.notices = rig_session.shelf.notices()
    _ = rig_session.firmware_config
    saves_by_board = Counter[str | None]()
    for case in cases:
        saves_by_board[case.only] += case.needs.saves
    _state_cost(rig_session, max(saves_by_board.values()))
    if image := chosen_image(rig_session.config):
        rig_session.send(
            "flashing", plan
        )  # It is slow enough to be killed, so the report starts now.
        flash_boards(rig_session, image)


def _state_cost(rig_session: RigSession, saves: int) -> None:
    cost = rig_session.shelf.check_cost(saves, each=bool(rig_session.config.option.rig_each))
    if saves and not cost and not any(entry.physical for entry in rig_session.shelf.entries):
        cost = f"flash: about {counted(saves, 'save')}, none of them on a chip that wears"
    if cost:
        rig_session.send("say", cost)
