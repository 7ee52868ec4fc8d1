"""Compares a whole state line with the model, and says where the expected values come from."""

from collections.abc import Iterable, Mapping

from rig.games.chyacht.player.model import Model
from rig.games.chyacht.rules import Box
from rig.games.chyacht.rules.card import BOXES
from rig.games.chyacht.rules.dice import DICE_COUNT, held_indices
from rig.games.chyacht.rules.game_state import ROUNDS, Scored
from rig.games.chyacht.wire import Cam, Focus, State
from rig.verdict import Mismatch


def held_positions(held: int) -> list[int]:
    return [die + 1 for die in held_indices(held)]


def round_on_screen(rounds_completed: int) -> int:
    """A finished game stays at its last round."""
    return rounds_completed if rounds_completed == ROUNDS else rounds_completed + 1


def box_name(number: int) -> str:
    return str(BOXES[number]) if number < len(BOXES) else f"box {number}"


def cursor_name(focus: int, selection: int) -> str:
    if focus == Focus.DICE:
        return f"die {selection + 1}"
    if focus == Focus.CARD:
        return box_name(selection)
    return "roll" if focus == Focus.ROLL else "none"


def spell(value: object) -> str:
    """As a scenario would write it."""
    if isinstance(value, bool):
        return str(value).lower()
    if value is None:
        return "open"
    if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        return f"[{', '.join(map(spell, value))}]"
    return str(value)


def predicted_state(model: Model, cam: Cam) -> State:
    game, cursor = model.save_state.game, model.cursor
    return State(
        purse=model.save_state.purse,
        seat=game.seat if game else 0,
        round=game.round if game else 0,
        rolls_left=game.rolls_left if game else 0,
        busy=model.is_busy,
        cam=(cam or Cam.COMING_IN) if model.cam_on else Cam.OFF,
        focus=Focus(cursor.focus),
        selection=cursor.selection,
        dice=game.dice if game else (0,) * DICE_COUNT,
        held=game.held if game else 0,
        totals=game.totals if game else (),
        over=bool(game and game.is_over),
    )


def differences_from(model: Model, actual: State) -> list[Mismatch]:
    expected = predicted_state(model, actual.cam)
    if expected == actual:
        return []
    mismatches = _total_mismatches(model, expected, actual)
    ours, theirs = game_values(expected), game_values(actual)
    mismatches += [
        Mismatch(name, spell(ours[name]), spell(theirs[name]), _explain(model, name))
        for name in ours
        if ours[name] != theirs[name]
    ]
    # The cursor and the animations follow from the game, so they would only repeat the news.
    return mismatches or _screen_mismatches(model, expected, actual)


def game_values(state: State) -> dict[str, object]:
    """The state, but for its totals, under the names that `expect` uses."""
    return {
        "purse": state.purse,
        "dice": list(state.dice),
        "held": held_positions(state.held),
        "rolls_left": state.rolls_left,
        "seat": state.seat + 1,
        "round": round_on_screen(state.round),
        "over": state.over,
    }


def _total_mismatches(model: Model, expected: State, actual: State) -> list[Mismatch]:
    if len(expected.totals) != len(actual.totals):
        return [Mismatch("totals", spell(expected.totals), spell(actual.totals), "one a seat")]
    return [
        Mismatch(_total_name(seat), str(ours), str(theirs), _explain_total(model, seat))
        for seat, (ours, theirs) in enumerate(zip(expected.totals, actual.totals, strict=True))
        if ours != theirs
    ]


def _total_name(seat: int) -> str:
    return f"total of seat {seat + 1}" if seat else "total"


def _explain_total(model: Model, seat: int) -> str:
    last, config = model.last_score, model.save_state.config
    if last is None or last.scored.seat != seat:
        return ""
    parts = [str(last.total_before), f"{last.scored.points} in {last.scored.box}"]
    if last.scored.upper_bonus:
        parts.append(f"{config.upper_bonus} for the upper bonus")
    if last.scored.yacht_bonus:
        which = "a second" if model.game.cards[seat].bonus_yachts == 1 else "a further"
        parts.append(f"{config.yacht_bonus} for {which} yacht")
    return " + ".join(parts)


def _explain(model: Model, name: str) -> str:
    last = model.last_score
    if name == "purse" and last and last.paid and model.game.is_over:
        return f"this last score and the game's end pay {last.paid}"
    if name == "purse" and last and last.paid:
        return f"the last score pays {last.paid}, for {_paid_for(last.scored)}"
    if name == "held" and model.house_is_playing:
        return f"the house's plan for {spell(model.game.dice)}"
    return ""


def _paid_for(scored: Scored) -> str:
    yacht = "a further yacht" if scored.yacht_bonus else "a yacht"
    reasons = {yacht: scored.is_yacht, "the upper bonus": scored.upper_bonus}
    return " and ".join(reason for reason, applies in reasons.items() if applies)


def _screen_mismatches(model: Model, expected: State, actual: State) -> list[Mismatch]:
    ours = cursor_name(expected.focus, expected.selection)
    theirs = cursor_name(actual.focus, actual.selection)
    mismatches = []
    if ours != theirs:
        mismatches.append(Mismatch("cursor", ours, theirs, _explain_cursor(model)))
    elif expected.selection != actual.selection:
        name = "house's box" if model.house_is_playing else "remembered box"
        mismatches.append(Mismatch(name, str(Box(expected.selection)), box_name(actual.selection)))
    if expected.cam != actual.cam:
        mismatches.append(Mismatch("dice cam", *(("on", "off") if model.cam_on else ("off", "on"))))
    if expected.busy != actual.busy:
        why = _explain_busy(model)
        mismatches.append(Mismatch("busy", spell(expected.busy), spell(actual.busy), why))
    if not mismatches:
        mismatches.append(Mismatch("state", str(expected), str(actual)))
    return mismatches


def _explain_cursor(model: Model) -> str:
    game, cursor = model.save_state.game, model.cursor
    if game and game.has_rolled and not model.house_has_turn and cursor.focus == Focus.CARD:
        best = game.card.best_box(game.dice)
        if cursor.box is best:
            points = game.card.offers(game.dice)[best]
            return f"it goes to the best box, where {spell(game.dice)} is worth {points}"
    just_entered = model.is_on_table and model.screen_age == 0
    return "coming to the table puts the cursor to its default" if just_entered else ""


def _explain_busy(model: Model) -> str:
    if model.fading_to:
        return f"the {model.screen} screen should be giving way to the {model.fading_to} screen"
    if model.showing:
        return "a score should be on show"
    return (
        "the house has the turn" if model.is_busy else f"nothing moves on the {model.screen} screen"
    )
