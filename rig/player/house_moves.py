"""Follows the house through its turn: its moves are certain, but not when it makes them."""

from rig.player.model import Model
from rig.protocol import Cam, Focus, State
from rig.rules import ALL_HELD, Box, GameState
from rig.rules.boxes import BOXES
from rig.rules.dice import held_indices
from rig.rules.house import pick_box, plan_holds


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
