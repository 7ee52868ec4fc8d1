"""Takes the model through ticks that the board has run, by the board's own timing."""

from dataclasses import dataclass

from rig.games.chyacht.player.comparison import differences_from
from rig.games.chyacht.player.model import Model
from rig.games.chyacht.rules import ALL_HELD, Box, GameState
from rig.games.chyacht.rules.card import BOXES
from rig.games.chyacht.rules.controls import ON_CARD, ON_ROLL, A, B, Screen
from rig.games.chyacht.rules.dice import held_indices
from rig.games.chyacht.rules.house import pick_box, plan_holds
from rig.games.chyacht.wire import Cam, Focus, State
from rig.verdict import Mismatch


def follow_house(model: Model, after: State) -> None:
    """Make the house's moves as far as the board has come."""
    if after.cam is not Cam.OFF:
        model.cam_on = True
    if model.house_legal:
        _accept_legal_moves(model, after)
    else:
        _make_exact_moves(model, after)


def _turn_has_passed(model: Model, after: State) -> bool:
    return (after.seat, after.round) != (model.game.seat, model.game.round)


def _make_exact_moves(model: Model, after: State) -> None:
    """Stop where the board is or, if it has left the house's path, at the nearest point on it."""
    game = model.game
    passed = _turn_has_passed(model, after)
    while True:
        is_on_this_roll = not passed and after.rolls_left >= game.rolls_left
        # The house shakes only once its holds are as planned.
        may_be_holding = is_on_this_roll and after.cam not in (Cam.COMING_IN, Cam.SHAKING)
        if not _hold_as_planned(game, stop_at=after.held if may_be_holding else None):
            return
        if game.why_no_roll():
            break
        if is_on_this_roll:
            return
        model.throw()
    if passed or after.selection != model.cursor.box:
        model.cursor.box = pick_box(game.card, game.dice)
    if passed:
        model.score(model.cursor.box)


def _hold_as_planned(game: GameState, stop_at: int | None) -> bool:
    """Toggle the dice that differ from the plan, lowest first. False if stopped on the way."""
    if game.why_no_hold():
        return True
    for die in held_indices(game.held ^ plan_holds(game.card, game.dice)):
        if game.held == stop_at:
            return False
        game.toggle_hold(die)
    return True


def _accept_legal_moves(model: Model, after: State) -> None:
    game = model.game
    passed = _turn_has_passed(model, after)
    if not passed and not game.why_no_hold() and 0 <= after.held <= ALL_HELD:
        game.held = after.held
    if not passed and after.rolls_left < game.rolls_left and not game.why_no_roll():
        model.throw()
    if game.has_rolled and after.focus is not Focus.DICE and after.selection < len(BOXES):
        model.cursor.box = Box(after.selection)
    if passed and game.has_rolled:
        is_legal = not game.why_no_score(model.cursor.box)
        model.cursor.box = model.cursor.box if is_legal else pick_box(game.card, game.dice)
        model.score(model.cursor.box)


# A wait that the state does not show is taken to last between half and twice its stated length.
_LEEWAY = 0.5


@dataclass(frozen=True)
class TickStep:
    """Ticks run with the buttons unchanged. Only the first may mean anything to the game."""

    buttons: int
    ticks: int
    before: State


def follow(model: Model, step: TickStep, after: State) -> list[Mismatch]:
    was_fading, was_showing, cam_was_on = model.fading_to, model.showing, model.cam_on
    was_shaking = model.shaking
    if model.save_state.config.dice == "checked":
        model.source.observed = after.dice
    model.take_input(step.buttons, end_screen_ready=_is_end_screen_ready(model, step, after))
    for _ in range(step.ticks - 1):
        model.pad.sample(step.buttons)
    model.screen_age = step.ticks + (model.screen_age if model.fading_to is was_fading else 0)
    mismatches = _wrong_cam_phase(model, step, after, was_shaking) if cam_was_on else []

    # What began on a step's only tick cannot be over already: it must show in the state.
    more_ticks = step.ticks > 1
    if was_fading or more_ticks:
        _end_fade(model, after)
    if model.house_is_playing:
        follow_house(model, after)
    if (cam_was_on or more_ticks) and model.cam_on and not model.shaking and after.cam is Cam.OFF:
        model.cam_on = False
        model.cursor_to_default()
    if was_showing or more_ticks:
        _end_show(model, after)
    return mismatches + differences_from(model, after)


def decoy_focus(model: Model) -> int | None:
    """A focus to plant, so that the cursor's going to its default shows what busy would not."""
    enters_table = model.fading_to is Screen.PLAY and model.screen is not Screen.OPTIONS
    hands_to_dealer = model.showing and model.house_is_playing and not model.autoplay
    if model.decoy_covers is not None or not (enters_table or hands_to_dealer):
        return None
    return ON_ROLL if model.game.has_rolled or model.house_has_turn else ON_CARD


def _is_end_screen_ready(model: Model, step: TickStep, after: State) -> bool:
    wait = model.save_state.config.timings.end_screen_wait
    if model.screen_age < wait * _LEEWAY:
        return False
    return after.busy or model.screen_age > wait / _LEEWAY


def _end_fade(model: Model, after: State) -> None:
    if model.fading_to is None:
        return
    if not (model.fading_to is Screen.PLAY and model.house_has_turn):
        is_over = not after.busy
    elif model.decoy_covers is not None:
        is_over = after.focus != model.cursor.focus
    else:  # Back from the options on the house's turn, nothing shows until the house moves.
        is_overdue = model.screen_age > model.save_state.config.timings.fade / _LEEWAY
        is_over = is_overdue or bool(differences_from(model, after))
    if is_over:
        model.enter(model.fading_to)


def _end_show(model: Model, after: State) -> None:
    if not model.showing:
        return
    if not model.house_has_turn:
        is_over = not after.busy
    elif model.decoy_covers is not None:
        is_over = after.focus != model.cursor.focus
    else:
        is_over = after.cam is not Cam.OFF
    if is_over:
        model.showing = False
        if not model.game.is_over:
            model.cursor_to_default()


def _wrong_cam_phase(
    model: Model, step: TickStep, after: State, was_shaking: bool
) -> list[Mismatch]:
    skips = model.pad.pressed & (A | B if model.house_has_turn else B)
    if model.shaking:
        allowed, why = (Cam.COMING_IN, Cam.SHAKING), "A is still down"
    elif step.ticks > 1:
        return []
    elif was_shaking and model.pad.pressed & B:
        allowed, why = (Cam.GOING_OUT, Cam.GOING_OUT), "B cancels a shake"
    elif step.before.cam is Cam.TUMBLING and skips:
        allowed, why = (Cam.AT_REST, Cam.AT_REST), "a press skips the tumble"
    else:
        return []
    if after.cam in allowed:
        return []
    return [Mismatch("cam", _phase_name(allowed[-1]), _phase_name(after.cam), why)]


def _phase_name(cam: Cam) -> str:
    return cam.name.lower().replace("_", " ")
