"""Compares a test's own literal values with the board, and asks the rules about any that fail."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from rig.games.chyacht.player.comparison import cursor_name, game_values, spell
from rig.games.chyacht.player.model import Model
from rig.games.chyacht.player.screen_checks import SCREEN_SAYS
from rig.games.chyacht.rules import Box, FirmwareConfig, IllegalMove, Stats, parse_box
from rig.games.chyacht.rules.names import unknown_name
from rig.games.chyacht.wire import Focus, State
from rig.verdict import Findings, FirmwareFailure, Mismatch, StaleValues

STATE_KEYS = ("dice", "held", "rolls_left", "seat", "round", "total", "totals", "purse", "over")
CARD_KEYS = ("boxes", "bonus_yachts", "of_seat")
MENU_KEYS = ("can_continue", "options", "stats")
_KEYS = (*STATE_KEYS, "cursor", *CARD_KEYS, *MENU_KEYS)
_RECORDS = ("best", "best_purse", "biggest_win")
_FOCUS_NAMES = {"dice": Focus.DICE, "card": Focus.CARD}


def check_keys(values: Mapping[str, object]) -> None:
    for key in values:
        if key not in _KEYS:
            raise unknown_name("expectation", key, _KEYS)


def check_not_empty(values: Mapping[str, Any]) -> None:
    """An expectation that names no value would hold on any board."""
    if not values.keys() - {"of_seat"}:
        raise IllegalMove("expect checks nothing; give it values, such as total=50")
    for key in ("boxes", "options", "stats"):
        if key in values and not values[key]:
            raise IllegalMove(f"'{key}' has no value")
    for row, value in values.get("options", {}).items():
        if value is None:
            raise IllegalMove(f"the option '{row}' has no value")


def state_differences(state: State, values: Mapping[str, Any]) -> list[Mismatch]:
    actual = game_values(state)
    actual["totals"] = list(state.totals)
    actual["total"] = state.totals[0] if state.totals else "no game"
    wanted = {key: values[key] for key in values if key in STATE_KEYS}
    if "held" in wanted:
        wanted["held"] = sorted(wanted["held"])
    return [
        Mismatch(key, spell(value), spell(actual[key]))
        for key, value in wanted.items()
        if spell(value) != spell(actual[key])
    ]


def cursor_differences(focus: int, selection: int, wanted: Box | str) -> list[Mismatch]:
    name = str(wanted).lower()
    if name not in ("none", "roll", *_FOCUS_NAMES) and not name.startswith("die "):
        name = str(parse_box(wanted))
    actual = cursor_name(focus, selection)
    is_right = name == actual or _FOCUS_NAMES.get(name) == focus
    return [] if is_right else [Mismatch("cursor", name, actual)]


def card_differences(
    lettered: tuple[int | None, ...], values: Mapping[str, Any], config: FirmwareConfig
) -> list[Mismatch]:
    """The yacht box may be given alone, or with its bonuses as the screen shows it."""
    boxes = list(lettered)
    yacht = lettered[Box.YACHT] or 0
    bonus_yachts = max(yacht - config.yacht, 0) // max(config.yacht_bonus, 1)
    if bonus_yachts:
        boxes[Box.YACHT] = yacht - bonus_yachts * config.yacht_bonus
    wanted = {parse_box(box): spell(points) for box, points in values.get("boxes", {}).items()}
    mismatches = [
        Mismatch(str(box), points, spell(boxes[box]), source=SCREEN_SAYS)
        for box, points in wanted.items()
        if points not in (spell(boxes[box]), spell(lettered[box]))
    ]
    if values.get("bonus_yachts", bonus_yachts) != bonus_yachts:
        counts = str(values["bonus_yachts"]), str(bonus_yachts)
        mismatches.append(Mismatch("bonus_yachts", *counts, source=SCREEN_SAYS))
    return mismatches


def gain_differences(
    before: Stats, now: Stats, gains: Mapping[str, int], findings: Findings
) -> list[Mismatch]:
    """A count must have grown by its gain. A record must be the higher of it and the old one."""
    old, new = asdict(before), asdict(now)
    mismatches = []
    for name, gain in gains.items():
        if name not in old:
            raise unknown_name("statistic", name, old)
        if name in _RECORDS:
            expected, why = max(old[name], gain), f"the record was {old[name]}"
            if old[name] > gain:
                reason = "the board's record was higher already, and was only checked to stand"
                findings.not_applicable(f"a new record for {name}", reason)
        else:
            expected, why = old[name] + gain, f"{old[name]} at the start, and {gain} more"
        if new[name] != expected:
            mismatches.append(Mismatch(name, str(expected), str(new[name]), why, SCREEN_SAYS))
    return mismatches


def failure(
    wrong: list[Mismatch], values: Mapping[str, Any], model: Model | None
) -> FirmwareFailure:
    """There is no model once the board has left the rules."""
    summary = "the board is not as the test expects"
    agreed = [_agreed(mismatch, values, model) for mismatch in wrong] if model else [None]
    if all(agreed):
        return StaleValues(summary, wrong, dict(filter(None, agreed)))
    return FirmwareFailure(summary, wrong)


def _agreed(
    mismatch: Mismatch, values: Mapping[str, Any], model: Model
) -> tuple[tuple[str, ...], str] | None:
    """The keys of a wrong literal and its right value, if the rules give what the board does."""
    name, actual, save_state = mismatch.field, mismatch.actual, model.save_state
    if name in (*STATE_KEYS, "cursor"):  # The driver has held the whole state line to the model.
        return None if actual == "no game" else ((name,), actual)
    if name == "can_continue":
        return ((name,), actual) if actual == spell(save_state.in_progress) else None
    if name in values.get("options", ()):
        options = save_state.options
        antes = save_state.config.antes
        ours = antes[options.ante_index] if name == "ante" else getattr(options, name)
        return (("options", name), actual) if actual == spell(ours) else None
    if name in values.get("stats", ()):
        before, now = getattr(model.stats_at_start, name), getattr(save_state.stats, name)
        is_old_record = name in _RECORDS and 0 < before == now  # It hides this game's figure.
        if actual != str(now) or is_old_record:
            return None
        return ("stats", name), str(now if name in _RECORDS else now - before)
    lettered = model.game.cards[values.get("of_seat", 1) - 1].lettered()
    if mismatch not in card_differences(lettered, values, save_state.config):
        return None
    if name == "bonus_yachts":
        return (name,), actual
    if name == str(Box.YACHT) and actual.isdigit() and mismatch.expected.isdigit():
        forms = int(actual), lettered[Box.YACHT] or 0  # Keep to the one that was written.
        actual = str(min(forms, key=lambda points: abs(points - int(mismatch.expected))))
    return ("boxes", name), actual
