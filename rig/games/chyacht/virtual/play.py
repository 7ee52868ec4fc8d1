"""The play screen: who gets the buttons on each tick, and what follows."""

from dataclasses import dataclass

from rig.games.chyacht.rules import (
    ALL_HELD,
    Box,
    Dice,
    FirmwareConfig,
    GameState,
    Scored,
    Speed,
    Timings,
    house,
)
from rig.games.chyacht.rules.card import points_by_box
from rig.games.chyacht.rules.controls import (
    ON_CARD,
    SELECT,
    START,
    A,
    B,
    Cursor,
    Intent,
    Pad,
    Screen,
)
from rig.games.chyacht.virtual.dice_cam import AT_REST, DiceCam, Tumbler
from rig.games.chyacht.virtual.memory import Memory


class Navigator:
    def __init__(self, fade_ticks: int) -> None:
        self.fade_ticks = fade_ticks
        self.screen = Screen.TITLE
        self.age = 0
        self.fade_left = 0
        self.destination = Screen.TITLE
        self.is_going_back = False  # From the options, to where they were opened.

    def ask_for(self, screen: Screen, *, going_back: bool = False) -> None:
        if not self.fade_left:
            self.fade_left = self.fade_ticks
            self.destination = screen
            self.is_going_back = going_back

    def arrive(self, screen: Screen) -> None:
        self.screen = screen
        self.age = 0

    @property
    def brightness(self) -> float:
        return min((self.fade_left or self.age) / self.fade_ticks, 1.0)


_HURRIED_STEPS_PER_TICK = 3


class ScoreShow:
    def __init__(self, timings: Timings) -> None:
        self.timings = timings
        self.steps_left = 0
        self.is_hurried = False
        self.seat = 0  # Whose score it shows.

    def start(self, scored: Scored, game: GameState, *, fast: bool) -> None:
        timings = self.timings
        steps = timings.show_yacht if scored.is_yacht else timings.show
        if scored.upper_bonus:
            steps += timings.show_upper_bonus
        if fast:
            steps //= 2
        if not game.is_over:
            steps += timings.hand_on if len(game.cards) > 1 else timings.hand_on_solo
        self.steps_left = steps
        self.is_hurried = False
        self.seat = scored.seat

    def advance(self) -> None:
        steps = _HURRIED_STEPS_PER_TICK if self.is_hurried else 1
        self.steps_left = max(self.steps_left - steps, 0)

    def cancel(self) -> None:
        self.steps_left = 0


_COMBINATIONS = (
    (Box.YACHT, "YACHT!"),
    (Box.LARGE_STRAIGHT, "LG STRAIGHT"),
    (Box.SMALL_STRAIGHT, "SM STRAIGHT"),
    (Box.FULL_HOUSE, "FULL HOUSE"),
    (Box.FOUR_KIND, "4 OF A KIND"),
)


@dataclass
class Notice:
    text: str = ""
    age: int = 0
    lifetime: int = 0

    def post(self, text: str, lifetime: int) -> None:
        self.text, self.age, self.lifetime = text, 0, lifetime

    def clear(self) -> None:
        self.post("", 0)

    def grow_older(self) -> None:
        if self.text:
            self.age += 1
            if self.age >= self.lifetime:
                self.clear()


def combination_words(dice: Dice, config: FirmwareConfig) -> str:
    points = points_by_box(dice, config)
    return next((words for box, words in _COMBINATIONS if points[box]), "")


def score_words(scored: Scored) -> str:
    if scored.is_yacht:
        return "YACHT!"
    return "BONUS!" if scored.upper_bonus else f"+{scored.points}"


class HouseHand:
    def __init__(self, timings: Timings) -> None:
        self.timings = timings
        self.wait = 0
        self.plan: int | None = None  # The holds that it wants.
        self.planning_ticks = 0
        self.has_picked = False

    def forget_choices(self) -> None:
        self.plan = None
        self.has_picked = False

    def start_afresh(self) -> None:
        self.forget_choices()
        self.planning_ticks = 0

    def act(self, game: GameState, cursor: Cursor, pad: Pad) -> Intent | None:
        if self.wait:
            self.wait = 0 if pad.pressed & (A | B) else self.wait - 1
            return None
        if not game.has_rolled:
            return Intent.SHAKE
        if game.rolls_left and not self.plan == game.held == ALL_HELD:
            return self.work_on_holds(game)
        if self.has_picked:
            return Intent.SCORE
        self.has_picked = True
        cursor.box = house.pick_box(game.card, game.dice)
        self.wait = self.timings.house_wait_after_pick
        return None

    def work_on_holds(self, game: GameState) -> Intent | None:
        if self.plan is None:
            self.planning_ticks += 1
            if self.planning_ticks >= self.timings.house_plan:
                self.planning_ticks = 0
                self.plan = house.plan_holds(game.card, game.dice)
            return None
        if wrong := self.plan ^ game.held:
            game.held ^= wrong & -wrong
            self.wait = self.timings.house_wait_after_hold
            return None
        self.plan = None
        return Intent.SHAKE


_BANNER_LINGER_TICKS = 8  # After the unhurried cam or show that it belongs to.


class PlayScreen:
    def __init__(self, memory: Memory, navigator: Navigator, tumbler: Tumbler) -> None:
        self.memory = memory
        self.navigator = navigator
        self.timings = timings = memory.config.timings
        self.cam = DiceCam(timings, tumbler)
        self.show = ScoreShow(timings)
        self.house = HouseHand(timings)
        self.cursor = Cursor()
        self.banner = Notice()
        self.message = Notice()
        self.was_showing = False  # At the end of the last tick.
        self.ticks_since_cam = timings.tray_drop
        self.seats_ahead = 0  # How far SELECT has moved the card on show.

    @property
    def is_fast(self) -> bool:
        return self.memory.save_state.options.speed is Speed.FAST

    def enter(self, *, back_from_options: bool) -> None:
        self.cam.in_hand = False
        self.ticks_since_cam = self.timings.tray_drop
        if not back_from_options:
            self.show.cancel()
            self.house.wait = self.timings.house_wait_on_entry
            self.house.forget_choices()
            self.default_cursor()

    def default_cursor(self) -> None:
        self.seats_ahead = 0
        self.cursor.take_default(self.memory.game, self.memory.house_plays)

    def wants_pause(self, pad: Pad) -> bool:
        return bool(pad.pressed & START) and not self.cam.phase and not self.show.steps_left

    def tick(self, pad: Pad) -> None:
        self.take_input(pad)
        if self.cam.phase:
            self.advance_cam()
        elif self.ticks_since_cam < self.timings.tray_drop:
            self.ticks_since_cam += 1
        show = self.show
        if show.steps_left:
            show.advance()
        if self.was_showing and not show.steps_left and not self.memory.game.is_over:
            self.house.wait = self.timings.house_wait_after_show
            self.default_cursor()
        self.was_showing = show.steps_left > 0

    def take_input(self, pad: Pad) -> None:
        memory = self.memory
        if self.cam.phase:
            if self.cam.steer(pad, house_plays=memory.house_plays, fast=self.is_fast):
                self.throw()
        elif self.show.steps_left:
            if pad.pressed & (A | B):
                self.show.is_hurried = True
        elif memory.game.is_over:
            self.navigator.ask_for(Screen.RESULT)
        elif memory.house_plays:
            self.carry_out(self.house.act(memory.game, self.cursor, pad))
        else:
            self.take_players_input(pad)

    def take_players_input(self, pad: Pad) -> None:
        if pad.pressed & SELECT:
            self.seats_ahead += 1
        intent = self.cursor.steer(self.memory.game, pad)
        if intent is None and pad.pressed & A:
            asks_again = self.cursor.focus == ON_CARD and self.cursor.asked_once == self.cursor.box
            self.message.post("ZERO?" if asks_again else "NO", self.timings.message)
        self.carry_out(intent)

    def carry_out(self, intent: Intent | None) -> None:
        game = self.memory.game
        if intent is Intent.SHAKE:
            self.banner.clear()
            self.cam.start_shake(game)
        elif intent is Intent.TOGGLE_HOLD:
            game.toggle_hold(self.cursor.die)
        elif intent is Intent.SCORE:
            self.try_to_score(self.cursor.box)

    def throw(self) -> None:
        game = self.memory.game
        if not game.why_no_roll():  # `G` can end the game during a shake.
            game.roll(self.memory.dice_source)
        self.cam.throw(game)

    def advance_cam(self) -> None:
        cam = self.cam
        cam.advance()
        if cam.phase == AT_REST and cam.phase_tick == 0:
            self.announce_combination()
        elif not cam.phase:
            self.default_cursor()
            if cam.has_thrown:
                self.ticks_since_cam = 0
                self.house.start_afresh()
                self.house.wait = self.timings.house_wait_after_throw

    def announce_combination(self) -> None:
        timings = self.timings
        rest = timings.rest_fast if self.is_fast else timings.rest
        lifetime = rest + timings.cam_out + timings.table_back + _BANNER_LINGER_TICKS
        dice = self.cam.thrown_faces + self.cam.held_faces
        self.banner.post(combination_words(dice, self.memory.config), lifetime)

    def try_to_score(self, box: Box) -> bool:
        game = self.memory.game
        if game.why_no_score(box):
            return False
        scored = self.memory.save_state.score(box)
        self.cursor.after_score()
        self.house.forget_choices()
        self.show.start(scored, game, fast=self.is_fast)
        self.banner.post(score_words(scored), self.show.steps_left + _BANNER_LINGER_TICKS)
        if game.is_over:
            self.memory.save()
        return True
