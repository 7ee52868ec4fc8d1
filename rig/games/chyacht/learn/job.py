"""`rig learn`: writes the look of a build that the author trusts, and a sheet to judge it by."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rig.files.storage import write_atomically
from rig.games.chyacht import GAME_ID, known_state
from rig.games.chyacht.build import build_on
from rig.games.chyacht.errors import CannotLearn, UnreadableThrow
from rig.games.chyacht.learn.lesson import Lesson, describe_parts
from rig.games.chyacht.learn.menus import MenuTour
from rig.games.chyacht.learn.sheet import attached, draw_sheet
from rig.games.chyacht.learn.table import TableTour, Tour, has_known_generator
from rig.games.chyacht.player.player import Player
from rig.games.chyacht.project import look_file
from rig.games.chyacht.rules import Mode
from rig.games.chyacht.vision.look import BuildLook, kind_of
from rig.runner.runner import Case, run_test
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import open_shelf
from rig.verdict import BadInput, ExitStatus, Needs, Result, Verdict

Say = Callable[[str], None]
_EVERY_FACE = ((1, 2, 3, 4, 6), (5, 5, 6, 6, 4), (1, 2, 3, 3, 5))


def run_learn(request: ShelfRequest, out: Path | None, folder: Path, say: Say) -> ExitStatus:
    """`folder` is for the sheet, or for the pictures of a refusal. Then `out` is left as it was."""
    learned: list[tuple[Lesson, BuildLook, bool]] = []
    case = Case("learn", "learn", needs=Needs(game_ids=frozenset([GAME_ID])))
    with open_shelf(request) as shelf:
        out = out or look_file(shelf.games.config_file, Path(request.root or "."))
        result = run_test(shelf, lambda player: learned.append(learn(player)), case)
    if result.verdict is not Verdict.PASSED:
        return _refuse(result, out, folder, say)
    lesson, look, is_generator_known = learned[-1]
    _write(out, look.text().encode())
    _write(sheet := folder / "look.png", draw_sheet(look, lesson.samples))
    say(f"learned from {result.board} ({result.firmware}) in {result.ticks:,} ticks")
    say(f"changed: {describe_parts(lesson.changes()) or 'nothing'}")
    for menu in lesson.changed_menus():
        say(f"the {menu} menu: {', '.join(getattr(look.menus, menu))}")
    if not is_generator_known:
        say("the dice come from another generator: set `dice: checked` in firmware.yaml")
    say(f"wrote {out}. Look at {sheet} before you commit it.")
    return ExitStatus.PASSED


def learn(player: Player) -> tuple[Lesson, BuildLook, bool]:
    board, config = player.board, player.config
    build = build_on(board.connection, config)
    known_state.end_cam(board.connection, config)
    known_state.choose_look(board.connection, build)
    lesson = Lesson(build.look, config)
    MenuTour(board.connection, lesson).run()
    TableTour(board, lesson).run()
    if lost := lesson.lost():
        kinds = ", ".join(dict.fromkeys(map(kind_of, lost)))
        raise CannotLearn(
            f"the rig cannot find what the game used to show: {kinds}",
            f"if that is by design, add `not_shown: [{kinds}]` to firmware.yaml",
            attachments=attached(lesson.labelled(lost[0])[-1][0].screenshot),
        )
    look = lesson.whole_look()
    # The cam's dice are not learned, but a build that draws them wrongly must not be trusted.
    tour = Tour(board, look, config)
    tour.snapshots.uses_camera = False
    tour.new_game(Mode.SOLO)
    for dice in _EVERY_FACE:
        with suppress(UnreadableThrow):
            tour.roll(dice, see=True)
        tour.see_screen()
    return lesson, look, has_known_generator(board, look, config)


def _refuse(result: Result, out: Path, folder: Path, say: Say) -> ExitStatus:
    say(f"nothing was learned, and {out} is as it was: {result.summary}")
    for line in (*result.mismatches, *result.notes):
        say(f"  {line}")
    for attachment in result.attachments[:1]:
        _write(path := folder / attachment.filename, attachment.data)
        say(f"  see {path}")
    is_failure = result.verdict is Verdict.FAILED
    return ExitStatus.FIRMWARE_FAILED if is_failure else ExitStatus.RIG_ERROR


def _write(path: Path, data: bytes) -> None:
    try:
        write_atomically(path, data)
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}", path) from None
