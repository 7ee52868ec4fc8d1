"""Before the firmware is blamed for what the rig read or steered, the build is learned afresh.

If the known look reads the fresh samples rightly, the rig read well and the failure stands. If it
does not, the build has changed, and the rest of the run steers by what was just learned.
"""

from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from rig.camera.pictures import encode_png
from rig.games.chyacht.build import GENERATOR, Build
from rig.games.chyacht.errors import CannotLearn, ImpossibleLook, WrongScreen
from rig.games.chyacht.learn.lesson import Lesson, describe_parts
from rig.games.chyacht.learn.menus import MenuTour
from rig.games.chyacht.learn.sheet import marked
from rig.games.chyacht.learn.table import TableTour, has_known_generator
from rig.games.chyacht.rules.config import NEEDED_ROWS
from rig.games.chyacht.vision.look import BuildLook, screen_of
from rig.protocol.errors import Crash, SimulatorBug
from rig.verdict import Attachment, ChangedBuild, FirmwareFailure, RigProblem

if TYPE_CHECKING:
    from rig.shelf.board import Board

MENUS, TABLE, DICE = STAGES = ("menus", "table", "dice")


def stage_of(name: str) -> str:
    return MENUS if screen_of(name) in NEEDED_ROWS else DICE if name == GENERATOR else TABLE


class Diagnosis:
    """Each stage is looked into once, and only when a failure may be due to it."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._start_afresh()

    def explain(self, board: "Board", failure: FirmwareFailure) -> RigProblem:
        build = self._build
        doubts, was_known = set(build.doubts), build.change is not None
        stages = {stage_of(name) for name in doubts}
        for stage in STAGES:
            if stage in (MENUS, *stages):  # The later stages steer by the menus.
                self._look_into(stage, board)
        if not was_known and (self._changed or self._limit):
            for stage in STAGES:  # All changes are reported together, as one finding.
                self._look_into(stage, board)
            self._adopt()
        stopped = next(filter(None, (self._outcomes[it] for it in STAGES if it in stages)), None)
        is_affected = isinstance(stopped, CannotLearn) or not doubts.isdisjoint(build.changed)
        if build.change and (is_affected or not was_known):
            return build.change
        if not isinstance(stopped, FirmwareFailure):
            return failure
        # What went wrong while learning is the more basic, unless the table was read for certain.
        was_read_well = isinstance(stopped, ImpossibleLook) and self._outcomes[MENUS] is None
        if was_read_well and isinstance(failure, WrongScreen):
            failure.notes.append(stopped.summary)
            return failure
        notes = [*stopped.notes, f"found while looking into: {failure.summary}"]
        return FirmwareFailure(
            stopped.summary, stopped.mismatches, notes=notes, attachments=stopped.attachments
        )

    @property
    def _limit(self) -> CannotLearn | None:
        return next((it for it in self._outcomes.values() if isinstance(it, CannotLearn)), None)

    def _start_afresh(self) -> None:
        self._lesson = Lesson(self._build.look, self._build.config)
        self._outcomes: dict[str, FirmwareFailure | CannotLearn | None] = {}
        self._changed: set[str] = set()

    def _look_into(self, stage: str, board: "Board") -> None:
        if stage in self._outcomes:
            return
        outcome = self._outcomes.get(MENUS)
        try:
            if outcome is None:
                self._learn(stage, board)
        except (FirmwareFailure, CannotLearn) as stop:
            if isinstance(stop, Crash | SimulatorBug):
                self._start_afresh()
                raise
            outcome = stop
        except RigProblem:
            self._start_afresh()
            raise
        self._outcomes[stage] = outcome

    def _learn(self, stage: str, board: "Board") -> None:
        lesson = self._lesson
        if stage == MENUS:
            MenuTour(board.connection, lesson).run()
        elif stage == TABLE:
            _restart(board)
            TableTour(board, lesson).run()
        elif not has_known_generator(board, lesson.look, lesson.config):
            self._changed.add(GENERATOR)
        self._changed |= {name for name in lesson.changes() if stage_of(name) == stage}

    def _adopt(self) -> None:
        build, lesson = self._build, self._lesson
        steps = ["run `rig learn`, look at its sheet, and commit look.json"]
        if self._changed == {GENERATOR}:
            steps = ["run the tests with --rig-update-expects"]
        if GENERATOR in self._changed:
            steps.insert(0, "set `dice: checked` in firmware.yaml")
        steps.append("review the goldens with --rig-update-goldens")
        if limit := self._limit:
            what, pictures, steps = limit.cause, limit.attachments, [limit.remedy, *steps]
        else:
            what, pictures = describe_parts(self._changed), self._picture()
        build.change = ChangedBuild(
            f"this build no longer looks or steers as the rig expects: {what}",
            "if you did not mean to change that, it is a bug in the firmware. "
            f"If you did, {'; then '.join(filter(None, steps))}",
            attachments=pictures,
        )
        build.changed = self._changed
        if self._outcomes[MENUS] is None:
            is_table_learned = self._outcomes[TABLE] is None
            build.look = lesson.whole_look() if is_table_learned else self._with_known_table()
            build.config = replace(build.config, menus=lesson.look.menus)
        lesson.samples.clear()

    def _with_known_table(self) -> BuildLook:
        look, known = self._lesson.look, self._lesson.known
        look.borrow(known, {name for name in known.fields() if stage_of(name) == TABLE})
        return look

    def _picture(self) -> list[Attachment]:
        lesson = self._lesson
        misread = {name: it for name, it in lesson.misread().items() if name in self._changed}
        screens = set(map(screen_of, self._changed))
        of_screens = (
            it for it in lesson.samples if not screens.isdisjoint(map(screen_of, it.shown))
        )
        if not (sample := next(chain(misread.values(), of_screens), None)):
            return []
        picture = marked(lesson.known, sample.screenshot, misread.keys() & sample.shown.keys())
        caption = "The screen now, with any places where the rig expected to read it"
        return [Attachment("changed.png", caption, encode_png(picture))]


def _restart(board: "Board") -> None:
    """What the failing test left behind, such as a message that never goes, is not the look."""
    if board.can_reset:
        board.reset()
    else:
        board.close()
        board.connect()
