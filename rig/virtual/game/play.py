"""The play screen: who gets the buttons on each tick, and what follows."""

from rig.rules import Box, Speed
from rig.rules.controls.cursor import ON_CARD, Cursor, Intent
from rig.rules.controls.pad import SELECT, START, A, B, Pad
from rig.virtual.game.cam import AT_REST, DiceCam
from rig.virtual.game.house import HouseHand
from rig.virtual.game.memory import Memory
from rig.virtual.game.notices import Notice, combination_words, score_words
from rig.virtual.game.screens import Navigator, Screen
from rig.virtual.game.show import ScoreShow
from rig.virtual.game.tumbles import Tumbler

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
