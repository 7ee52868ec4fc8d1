"""Save cycles: play on, save, reboot, continue and compare. Each cycle writes flash once."""

import random
from collections.abc import Callable
from contextlib import suppress

from rig.camera.pictures import encode_png
from rig.games.chyacht.known_state import screenshot_after_fade
from rig.games.chyacht.player.player import Player
from rig.games.chyacht.player.saves import page_attachments
from rig.games.chyacht.rules import ALL_HELD, Box, Felt, GameState, Mode, Speed
from rig.games.chyacht.rules.dice import DICE_COUNT, FACES, held_indices
from rig.games.chyacht.rules.game_state import ROUNDS
from rig.games.chyacht.save_page import SavePages
from rig.player import DEFAULT_SEED
from rig.protocol.errors import Crash
from rig.verdict import Attachment, FirmwareFailure, Mismatch, RigProblem, StepRecord

_SHORT_GAME_CYCLES = range(3, 13)
_CYCLES_A_TURN = 2
_PURSES = (range(5), range(5, 130), range(130, 9000), range(130, 9000))  # From broke to rich.

# The chance of each turn of events.
_PLAYING_TO_THE_END = 0.3  # For one player.
_MUTING = 0.4
_ROLLING_AGAIN = 0.35
_STARTING_THE_NEXT_TURN = 0.8
_HOLDING_AFTER_A_ROLL = 0.7
_FIVE_OF_A_KIND = 0.12
_THE_BEST_BOX = 0.6
_STOPPING_THE_DEALER = 0.2


class SeededGame:
    """The same seed gives the same states, whether or not the board reboots between moves."""

    def __init__(self, player: Player, seed: str, tell: Callable[[str], None]) -> None:
        self._player = player
        self._random = random.Random(seed)
        self._tell = tell
        self._mode = self._random.choice(list(Mode))
        self._cycles_left = self._choose_length()
        self._has_begun = False
        self.is_over = False

    @property
    def is_done_with(self) -> bool:
        return self.is_over or self._cycles_left == 0

    def play_on(self) -> None:
        """Reach a new state, mostly in mid-turn. Only the game's last score writes flash."""
        if not self._has_begun:
            self._begin()
        self._player.settle()
        game = self._game
        can_roll = game.why_no_roll() is None
        if not game.has_rolled or (can_roll and self._happens(_ROLLING_AGAIN)):
            self._roll()
        else:
            self._score()
        self.is_over = self._game.is_over
        if self._cycles_left is not None:
            self._cycles_left -= 1

    @property
    def _game(self) -> GameState:
        game = self._player.model.game
        assert game is not None
        return game

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance

    def _choose_length(self) -> int | None:
        """None is to the end, which for a party takes the saves of many other games."""
        players = 1 if self._mode.is_staked else self._mode.seats
        if self._happens(_PLAYING_TO_THE_END / players):
            return None
        return self._random.choice(_SHORT_GAME_CYCLES) + _CYCLES_A_TURN * (players - 1)

    def _begin(self) -> None:
        self._has_begun = True
        pick = self._random.choice
        mode, speed, felt = self._mode, pick(list(Speed)), pick(list(Felt))
        ante, purse = pick(self._player.config.antes), pick(pick(_PURSES))
        self._tell(f"new {mode} game (purse {purse}, ante {ante}, {speed} speed, {felt} felt)")
        seed = self._random.getrandbits(32)
        self._player.new_game(mode, seed=seed, purse=purse, ante=ante, speed=speed, felt=felt)
        if self._happens(_MUTING) and "sound" in self._player.config.menus.pause:
            self._tell("sound off")
            self._player.press("START")  # The options screen would save.
            self._player.cursor("sound")
            self._player.press("A")
            self._player.press("B")

    def _roll(self) -> None:
        forced = [self._random.choice(FACES)] * DICE_COUNT
        is_forced = self._happens(_FIVE_OF_A_KIND)
        self._tell(f"roll {forced[0]}s" if is_forced else "roll")
        self._player.roll(forced if is_forced else None)
        if self._game.rolls_left and self._happens(_HOLDING_AFTER_A_ROLL):
            positions = [die + 1 for die in held_indices(self._random.randint(0, ALL_HELD))]
            self._tell(f"hold {positions}")
            self._player.hold(positions)

    def _score(self) -> None:
        game = self._game
        box = game.card.best_box(game.dice)
        if not self._happens(_THE_BEST_BOX) and box is not Box.YACHT:
            box = self._random.choice(game.card.legal_boxes(game.dice))
        may_stop = game.mode is Mode.DEALER and game.round < ROUNDS - 1
        stops = may_stop and self._happens(_STOPPING_THE_DEALER)
        self._tell(f"score {box}" + (" and stop at the dealer's turn" if stops else ""))
        self._player.score(box, dealer="stop" if stops else None)
        if not stops and not self._game.is_over and self._happens(_STARTING_THE_NEXT_TURN):
            self._roll()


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
            findings.not_applicable(
                "save pages", "no real reset was made, and there is no save hook"
            )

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
        if newest is None:  # They are in a layout that the rig does not know, and it has said so.
            return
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
                screenshot = screenshot_after_fade(board.connection, self._player.config)
                png = encode_png(screenshot.picture, scale=3)
                caption = "The screen at the failure, before the reset that read the pages"
                failure.attachments.append(Attachment("failing-screen.png", caption, png))
                pages = board.reset()
        if pages:
            failure.attachments += page_attachments(SavePages(*pages))
        else:
            failure.notes.append("the save pages could not be read from this board")

    def _tell(self, action: str) -> None:
        """Add to this cycle's step, so that it ends with what was being done."""
        so_far = self._steps[-1].text
        joint = " " if so_far.endswith(":") else ", "
        self._steps[-1] = StepRecord(so_far + joint + action, self._line)


def _is_pages(attachment: Attachment) -> bool:
    return attachment.filename.startswith("save-pages")
