"""Before the firmware is blamed for what the rig read or steered, the build is learned afresh.

If the known look reads the fresh samples rightly, the rig read well and the failure stands. If it
does not, the build has changed, and the rest of the run steers by what was just learned.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from rig.camera.pictures import encode_png
from rig.games.chyacht.build import GENERATOR, Build
from rig.games.chyacht.errors import CannotLearn, ImpossibleLook, WrongScreen
from rig.games.chyacht.learn.lesson import Lesson, kind_of
from rig.games.chyacht.learn.menus import MenuTour
from rig.games.chyacht.learn.sheet import marked
from rig.games.chyacht.learn.table import TableTour, has_known_generator
from rig.games.chyacht.rules.config import NEEDED_ROWS
from rig.protocol.errors import Crash, SimulatorBug
from rig.verdict import Attachment, ChangedBuild, FirmwareFailure, RigProblem

if TYPE_CHECKING:
    from rig.shelf.board import Board

MENUS, TABLE, DICE = STAGES = ("menus", "table", "dice")
_PARTS = {
    "the card": ("box", "offer", "filled", "upper_sum", "bonus"),
    "the tray": ("die", "held"),
    "the wall": ("total", "turn", "seat", "card"),
    "the purse": ("purse",),
    "the cursor": ("cursor",),
}
_SCREENS = {"plate": "the dice cam's plate", "pause": "the pause menu", "dice": "the dice thrown"}


def stage_of(name: str) -> str:
    screen = name.split("/")[0]
    return MENUS if screen in NEEDED_ROWS else DICE if name == GENERATOR else TABLE


def part_of(name: str) -> str:
    screen, kind = kind_of(name).split("/")
    if screen == "table":
        return next(part for part, kinds in _PARTS.items() if kind in kinds)
    return _SCREENS.get(screen, f"the {screen} screen")


def changed_menus(lesson: Lesson, before: object) -> set[str]:
    now = lesson.look.menus
    return {
        f"{menu}/rows"
        for menu in NEEDED_ROWS
        if getattr(now, menu) != getattr(before, menu)
        or (menu in now.wrapping) != (menu in before.wrapping)  # type: ignore[attr-defined]
        or (menu == "options" and now.felts != before.felts)  # type: ignore[attr-defined]
    }


class Diagnosis:
    """Each stage is looked into once, and only when a failure may be due to it."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._lesson = Lesson(build.look, build.config)
        self._done: dict[str, FirmwareFailure | CannotLearn | None] = {}
        self._changed: set[str] = set()

    def explain(self, board: "Board", problem: FirmwareFailure) -> RigProblem:
        build = self._build
        doubts = set(build.doubts)
        stages = {stage_of(name) for name in doubts}
        had_changed = build.change is not None
        for stage in STAGES:
            # Any change is reported with all the others, so that there is one finding.
            if stage not in self._done and (stage in (MENUS, *stages) or self._changed):
                self._look_into(stage, board)
        if self._changed and not had_changed:
            for stage in [stage for stage in STAGES if stage not in self._done]:
                self._look_into(stage, board)
            self._adopt()
        stopped = [it for stage in STAGES if stage in stages and (it := self._done[stage])]
        is_unlearned = any(isinstance(it, CannotLearn) for it in stopped)
        if build.change and (not had_changed or is_unlearned or doubts & build.changed):
            return build.change
        if not stopped or not isinstance(stopped[0], FirmwareFailure):
            return problem
        return _with_cause(problem, stopped[0], is_table=stages - {MENUS} == stages)

    def _look_into(self, stage: str, board: "Board") -> None:
        lesson, config = self._lesson, self._build.config
        self._done[stage] = self._done.get(MENUS)
        if self._done[stage]:
            return
        try:
            if stage == MENUS:
                MenuTour(board.connection, lesson).run()
                self._changed |= changed_menus(lesson, config.menus)
            elif stage == TABLE:
                TableTour(board, lesson).run()
            elif config.dice == "predicted" and not has_known_generator(board, lesson.look, config):
                self._changed.add(GENERATOR)
        except (Crash, SimulatorBug):
            del self._done[stage]
            raise
        except FirmwareFailure as failure:
            self._done[stage] = failure
        except CannotLearn as limit:
            self._done[stage] = limit
            self._changed.add("title/rows")
        except RigProblem:
            self._lesson, self._done = Lesson(lesson.known, config), {}
            raise
        else:
            self._changed |= {name for name in lesson.misread() if stage_of(name) == stage}

    def _adopt(self) -> None:
        build, lesson = self._build, self._lesson
        limit = next((it for it in self._done.values() if isinstance(it, CannotLearn)), None)
        if limit:
            self._changed.discard("title/rows")
            build.change = _changed_build(limit.cause, [limit.remedy], limit.attachments)
            return
        misread = {name: it for name, it in lesson.misread().items() if name in self._changed}
        pictures = [
            Attachment(
                "changed.png",
                "The screen, with the places where the rig expected to read it",
                encode_png(marked(lesson.known, sample.screenshot, misread.keys() & sample.shown)),
            )
            for sample in list(misread.values())[:1]
        ]
        parts = ", ".join(sorted(set(map(part_of, self._changed))))
        remedies = ["set `dice: checked` in firmware.yaml"] * (GENERATOR in self._changed)
        build.change = _changed_build(parts, remedies, pictures or _menu_picture(self))
        if self._changed == {GENERATOR}:
            build.change.remedy = build.change.remedy.replace(_LEARN, _UPDATE)
        build.changed = self._changed
        if not self._done[TABLE]:
            build.look = lesson.whole_look()
        else:
            build.look = lesson.look.model_copy(deep=True)
            kept = {name for name in lesson.known.fields() if stage_of(name) == TABLE}
            build.look.borrow(lesson.known, kept)
        build.config = replace(build.config, menus=lesson.look.menus)
        lesson.samples.clear()


_LEARN = "run `rig learn`, look at its sheet, and commit look.json"
_UPDATE = "run the tests with --rig-update-expects"


def _menu_picture(diagnosis: Diagnosis) -> list[Attachment]:
    from rig.games.chyacht.learn.sheet import attached

    screens = {name.split("/")[0] for name in diagnosis._changed} | {"plate"}
    for sample in diagnosis._lesson.samples:
        if any(name.split("/")[0] in screens and "purse" not in name for name in sample.shown):
            return attached(sample.screenshot)
    return []


def _changed_build(what: str, remedies: list[str], pictures: list[Attachment]) -> ChangedBuild:
    steps = "; then ".join([*filter(None, remedies), _LEARN])
    return ChangedBuild(
        f"this build no longer looks or steers as the rig expects: {what}",
        f"if you did not mean to change that, it is a bug in the firmware. If you did, {steps}",
        attachments=pictures,
    )


def _with_cause(problem: RigProblem, cause: FirmwareFailure, *, is_table: bool) -> RigProblem:
    """What went wrong while learning is the more basic, unless the table was read for certain."""
    if is_table and isinstance(cause, ImpossibleLook) and isinstance(problem, WrongScreen):
        problem.notes.append(cause.summary)
        return problem
    note = f"found while looking into: {str(problem).splitlines()[0]}"
    return FirmwareFailure(
        cause.summary, cause.mismatches, notes=[*cause.notes, note], attachments=cause.attachments
    )
