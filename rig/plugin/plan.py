"""What happens on each host before the first test: the cost is stated and the boards flashed."""

import threading
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pytest

from rig.plugin.ending import CancellableSession
from rig.plugin.items import address_of, case_of
from rig.plugin.session import RigSession, as_usage_error
from rig.plugin.updates import has_every_snapshot
from rig.report.summary import counted
from rig.verdict import BadInput, FirmwareFailure, RigError, Verdict

if TYPE_CHECKING:
    from rig.shelf.image import Image

PROGRESS_STEP_PERCENT = 25


def chosen_image(config: pytest.Config) -> "Image | None":
    option = config.option
    if option.rig_firmware is None:
        if option.rig_revision is not None or option.rig_overwrite_saves:
            raise pytest.UsageError("--rig-revision and --rig-overwrite-saves need --rig-firmware")
        return None
    from rig.shelf.image import Image, load_image

    if sent := RigSession.of(config).briefing.get("image"):
        return Image(**sent)
    with as_usage_error():
        return load_image(
            config.invocation_params.dir / option.rig_firmware,
            option.rig_revision,
            overwrite_saves=bool(option.rig_overwrite_saves),
            prefix="--rig-",
        )


def flash_boards(rig_session: RigSession, image: "Image") -> None:
    """A board that cannot be flashed goes into quarantine, and the others carry on."""
    from rig.shelf.flash import flash_shelf

    boards = len(rig_session.shelf.entries)
    rig_session.send("say", f"flashing {len(image.data):,} bytes onto {counted(boards, 'board')}")
    outcomes = flash_shelf(
        rig_session.shelf, image, _Progress(rig_session, boards * len(image.data))
    )
    for outcome in outcomes:
        rig_session.send("say", str(outcome))
    if all(outcome.problem for outcome in outcomes):
        for outcome in outcomes:
            if isinstance(outcome.problem, FirmwareFailure):
                raise FirmwareFailure(f"the new firmware failed as it started on {outcome}")


class _Progress:
    def __init__(self, rig_session: RigSession, total_bytes: int) -> None:
        self._rig_session = rig_session
        self._total_bytes = total_bytes
        self._sent: dict[str, int] = {}
        self._said_percent = 0
        self._mutex = threading.Lock()

    def __call__(self, board: str, sent_bytes: int) -> None:
        with self._mutex:
            self._sent[board] = sent_bytes
            percent = 100 * sum(self._sent.values()) // self._total_bytes
            if self._said_percent + PROGRESS_STEP_PERCENT <= percent < 100:
                self._said_percent = percent - percent % PROGRESS_STEP_PERCENT
                self._rig_session.send("say", f"flashing: {self._said_percent}%")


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
    has_every_snapshot: bool = False  # Found out only when goldens are updated.


def prepare(session: pytest.Session, tests: list[pytest.Item]) -> None:
    option = session.config.option
    rig_session = RigSession.of(session.config)
    will_not_run = option.collectonly or option.setupplan
    will_not_run |= bool(session.testsfailed) and not option.continue_on_collection_errors
    CancellableSession.of(session.config)
    if will_not_run or not rig_session.briefing.get("leads", True):
        return
    plan = Plan(has_every_snapshot=bool(option.rig_update_goldens) and has_every_snapshot(session))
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
    _ = rig_session.games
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
