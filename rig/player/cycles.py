"""Save cycles: play on, save, reboot, continue and compare. Each cycle writes flash once."""

from contextlib import suppress

from rig.camera.pictures import encode_png
from rig.player.cycles_moves import SeededGame
from rig.player.known_state import screenshot_after_fade
from rig.player.player import Player
from rig.player.save_pages import page_attachments
from rig.player.settings import DEFAULT_SEED
from rig.protocol import SavePages
from rig.protocol.errors import Crash
from rig.verdict import Attachment, FirmwareFailure, Mismatch, RigProblem, StepRecord

_NUMBERS = 1 << 16


class SaveCycles:
    """A game's play follows from the seed and the number of the cycle that it began on."""

    def __init__(self, player: Player, seed: int | None, first_cycle: int = 1) -> None:
        self.next_cycle = first_cycle
        self.game_from = first_cycle  # Where the game of the next cycle began, or will begin.
        self._player = player
        self._seed = DEFAULT_SEED if seed is None else seed
        self._game: SeededGame | None = None
        self._steps = player.findings.steps
        self._steps_before = len(self._steps)
        self._line = self._steps[-1].line if self._steps else None
        self._numbered: tuple[int, int] | None = None  # A page's number, and the saves by then.

    def run(self, cycles: int, hard_every: int = 0) -> None:
        for _ in range(cycles):
            self.cycle(hard=hard_every > 0 and self.next_cycle % hard_every == 0)
        self.note_unread_pages()

    def catch_up(self, cycle: int) -> None:
        """Play, without saving, up to a later cycle of the first game."""
        while self.next_cycle < cycle:
            self._play_on()
            self._count_cycle()

    def cycle(self, *, hard: bool) -> None:
        try:
            game = self._play_on()
            self._save_and_come_back(game, hard)
        except FirmwareFailure as failure:
            self._keep_pages(failure)
            raise
        self._count_cycle()

    def note_unread_pages(self) -> None:
        findings = self._player.findings
        if self._numbered is None and all(
            each.check != "save pages" for each in findings.not_checked
        ):
            findings.not_applicable("save pages", "only a real reset reads them, and none was made")

    def _play_on(self) -> SeededGame:
        if self._game is None:
            del self._steps[self._steps_before :]  # One game's steps are enough to keep.
            self._game = SeededGame(self._player, f"{self._seed} {self.game_from}", self._tell)
        self._steps.append(StepRecord(f"cycle {self.next_cycle}:", self._line))
        self._game.play_on()
        return self._game

    def _count_cycle(self) -> None:
        self.next_cycle += 1
        if self._game and self._game.is_done_with:
            self._game, self.game_from = None, self.next_cycle

    def _save_and_come_back(self, game: SeededGame, hard: bool) -> None:
        player = self._player
        if not game.is_over:
            self._tell("save")
            player.save()
        self._tell("hard reboot" if hard else "soft reboot")
        player.reboot(hard=hard)
        if player.pages:
            self._check_numbering(player.pages)
        if game.is_over:
            self._tell("expect nothing to continue")
            player.expect(can_continue=False)
        else:
            self._tell("continue")
            player.continue_game()

    def _check_numbering(self, pages: SavePages) -> None:
        """The player checks the last two saves. This covers all since the pages were last read."""
        newest, saves = pages.newest(), self._player.findings.saves
        assert newest is not None
        number, saves_then = self._numbered or (newest.number, saves)
        self._numbered = newest.number, saves
        expected = (number + saves - saves_then) % _NUMBERS
        if newest.number != expected:
            why = f"{saves - saves_then} saves after number {number}"
            wrong = Mismatch("number", str(expected), str(newest.number), why, "page says")
            raise FirmwareFailure(
                "the saves are not numbered one by one",
                [wrong],
                attachments=page_attachments(pages),
            )

    def _keep_pages(self, failure: FirmwareFailure) -> None:
        """Reading them takes a reset, so the screen is kept first."""
        board = self._player.board
        if isinstance(failure, Crash) or any(_is_pages(each) for each in failure.attachments):
            return
        pages = None
        if board.can_reset:
            with suppress(RigProblem):
                screenshot = screenshot_after_fade(board.connection, self._player.settings.config)
                png = encode_png(screenshot.picture, scale=3)
                caption = "The screen at the failure, before the reset that read the pages"
                failure.attachments.append(Attachment("failing-screen.png", caption, png))
                pages = board.reset()
        if pages:
            failure.attachments += page_attachments(pages)
        else:
            failure.notes.append("the save pages could not be read from this board")

    def _tell(self, action: str) -> None:
        """Add to this cycle's step, so that it ends with what was being done."""
        so_far = self._steps[-1].text
        joint = " " if so_far.endswith(":") else ", "
        self._steps[-1] = StepRecord(so_far + joint + action, self._line)


def _is_pages(attachment: Attachment) -> bool:
    return attachment.filename.startswith("save-pages")
