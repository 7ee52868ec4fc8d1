"""Names the branches of the rules that a step went through."""

from collections.abc import Container, Iterator, Mapping
from typing import Any

from rig.games.chyacht.rules import (
    ALL_HELD,
    UPPER_BOXES,
    Box,
    Card,
    FirmwareConfig,
    GameState,
    Mode,
    SaveState,
    parse_box,
)
from rig.games.chyacht.rules.card import BOXES

_MISSES_NAMED = 2
_JOKER_PLACES = ("its own box", "a lower box", "another upper box")
_REFUSALS = (
    "a used box",
    "a box that a joker may not take",
    "a box before rolling",
    "a fourth roll",
    "a roll with all held",
    "a hold before rolling",
    "a hold after the last roll",
)
_SAVES = (
    "before rolling",
    "in mid-turn",
    "with holds",
    "after the last roll",
    "on a later seat's turn",
    "with bonus yachts",
)


def branches_by_subject(config: FirmwareConfig) -> dict[str, list[str]]:
    return {
        "modes": [f"a {mode} game" for mode in Mode],
        "boxes": [
            f"{outcome} in {box}"
            for box in BOXES
            for outcome in ("points", "0")
            if box is not Box.CHANCE or outcome != "0"
        ],
        "jokers": [
            f"a joker after {held} in {place}"
            for held in ("a yacht", "0")
            for place in _JOKER_PLACES
        ],
        "upper bonus": [
            f"the upper sum {edge} the bonus" for edge in ("just under", "exactly at", "over")
        ],
        "refusals": [f"refusing {what}" for what in _REFUSALS],
        "antes": [
            *(f"an ante of {ante}" for ante in config.antes),
            "an ante stepped down",
            "a refill",
        ],
        "endings": [
            *(
                f"a solo total {edge} {points}"
                for points, _ in config.paytable
                for edge in ("just under", "of exactly")
            ),
            *(f"a {outcome} against the dealer" for outcome in ("win", "tie", "loss")),
            "going broke",
        ],
        "saves": [
            *(f"a save {moment}" for moment in _SAVES),
            *(f"a {kind} reboot" for kind in ("soft", "hard")),
        ],
    }


def coverage_table(subjects: Mapping[str, list[str]], reached: Container[str]) -> Iterator[str]:
    yield f"{'subject':<13}{'reached':<10}not reached"
    for subject, branches in subjects.items():
        missed = [branch for branch in branches if branch not in reached]
        share = f"{len(branches) - len(missed)} of {len(branches)}"
        more = f", and {len(missed) - _MISSES_NAMED} more" if missed[_MISSES_NAMED:] else ""
        yield f"{subject:<13}{share:<10}{', '.join(missed[:_MISSES_NAMED])}{more}".rstrip()


def branches_of(verb: str, value: Any, before: SaveState | None, after: SaveState) -> Iterator[str]:
    game = before.game if before else None
    if verb == "new_game":
        yield from _opening(value, after)
    elif verb == "reboot":
        yield f"a {value} reboot"
    elif game and verb == "score":
        yield from _score(game, parse_box(value["box"] if isinstance(value, dict) else value))
    elif game and verb == "refuse":
        yield f"refusing {_refusal(game, value)}"
    elif game and verb == "save":
        yield from (f"a save {moment}" for moment in _moments(game))
    if game and after.game and after.game.is_over and not game.is_over:
        yield from _ending(after, after.game)


def _opening(setup: dict[str, Any], save_state: SaveState) -> Iterator[str]:
    game, config = save_state.game, save_state.config
    assert game is not None
    yield f"a {game.mode} game"
    if game.mode.is_staked:
        yield f"an ante of {game.ante}"
        if game.ante < config.antes[save_state.options.ante_index]:
            yield "an ante stepped down"
        if setup.get("purse", config.starting_purse) < config.antes[0]:
            yield "a refill"


def _score(game: GameState, box: Box) -> Iterator[str]:
    card, dice = game.card, game.dice
    points = card.offers(dice)[box]
    yield f"{'points' if points else '0'} in {box}"
    if card.is_joker(dice):
        place = 1 if box not in UPPER_BOXES else 0 if points else 2
        held = "a yacht" if card.boxes[Box.YACHT] else "0"
        yield f"a joker after {held} in {_JOKER_PLACES[place]}"
    if box in UPPER_BOXES and not card.has_upper_bonus:
        yield from _upper_edge(card, points)


def _upper_edge(card: Card, points: int) -> Iterator[str]:
    over = card.upper_sum + points - card.config.upper_bonus_from
    if over >= -1:
        yield f"the upper sum {('just under', 'exactly at', 'over')[min(over, 1) + 1]} the bonus"


def _refusal(game: GameState, move: str) -> str:
    if move == "roll":
        return (
            "a roll with all held" if game.rolls_left and game.held == ALL_HELD else "a fourth roll"
        )
    if move == "hold":
        return "a hold after the last roll" if game.has_rolled else "a hold before rolling"
    if not game.has_rolled:
        return "a box before rolling"
    is_open = game.card.boxes[parse_box(move)] is None
    return "a box that a joker may not take" if is_open else "a used box"


def _moments(game: GameState) -> Iterator[str]:
    holds = (
        not game.has_rolled,
        game.has_rolled and game.rolls_left,
        game.held,
        not game.rolls_left,
        game.seat,
        any(card.bonus_yachts for card in game.cards),
    )
    return (moment for moment, it_is in zip(_SAVES, holds, strict=True) if it_is)


def _ending(save_state: SaveState, game: GameState) -> Iterator[str]:
    total = game.totals[0]
    if game.mode is Mode.SOLO:
        for points, _ in save_state.config.paytable:
            if total in (points - 1, points):
                yield f"a solo total {'of exactly' if total == points else 'just under'} {points}"
    elif game.mode is Mode.DEALER:
        dealer = game.totals[1]
        outcome = "tie" if total == dealer else "win" if total > dealer else "loss"
        yield f"a {outcome} against the dealer"
    if game.mode.is_staked and save_state.is_broke:
        yield "going broke"
