"""What each screen should show, by the model, under the names of the look's fields."""

from collections.abc import Sequence

from rig.games.chyacht.player.comparison import cursor_name, round_on_screen
from rig.games.chyacht.player.model import Model
from rig.games.chyacht.rules import Box, FirmwareConfig, GameState, Mode, Options
from rig.games.chyacht.rules.controls import NO_FOCUS, ON_CARD, ON_DICE, Cursor
from rig.games.chyacht.rules.dice import DICE_COUNT
from rig.games.chyacht.vision.look import Shown

LARGEST_PURSE_SHOWN = 99_999  # A larger one runs into its neighbours.
YES = "yes"


def seat_name(seat: int) -> str:
    return f"seat {seat + 1}"


def table_fields(model: Model, seat_on_show: int) -> Shown:
    """On the player's turn, with nothing moving."""
    game, purse = model.game, model.save_state.purse
    fields = card_fields(game, seat_on_show) | _tray_fields(game) | _totals("table", game)
    if game.mode is Mode.PARTY4:  # Its tabs are too narrow for a third digit.
        crowded = [f"table/total {game.mode} {n}" for n, it in enumerate(game.totals, 1) if it > 99]
        fields = {name: value for name, value in fields.items() if name not in crowded}
    fields[f"table/turn {game.mode}"] = round_on_screen(game.round)
    if game.mode.is_staked and purse <= LARGEST_PURSE_SHOWN:
        fields["table/purse"] = purse
    if len(game.cards) > 1:
        is_own = seat_on_show == game.seat
        fields[f"table/seat {game.mode}"] = seat_name(game.seat)
        fields[f"table/card {game.mode}"] = None if is_own else seat_name(seat_on_show)
    if model.cursor.focus != NO_FOCUS and (
        model.cursor.focus != ON_CARD or seat_on_show == game.seat
    ):
        fields["table/cursor"] = _cursor(model.cursor, game)
    return fields


def card_fields(game: GameState, seat: int) -> Shown:
    card = game.cards[seat]
    offers = card.offers(game.dice) if game.has_rolled else {}
    fields: Shown = {}
    for box, points in zip(Box, card.lettered(), strict=True):
        fields[f"table/filled {box}"] = None if points is None else YES
        if points is not None or not game.has_rolled:
            fields[f"table/box {box}"] = points
        if points is None and seat == game.seat:
            fields[f"table/offer {box}"] = offers.get(box)
    if card.has_upper_bonus:
        return fields | {"table/bonus": card.config.upper_bonus}
    return fields | {"table/upper_sum": card.upper_sum}


def _tray_fields(game: GameState) -> Shown:
    fields: Shown = {}
    for die in range(DICE_COUNT):
        fields[f"table/die {die + 1}"] = game.dice[die] if game.has_rolled else None
        fields[f"table/held {die + 1}"] = YES if game.held >> die & 1 else None
    return fields


def _cursor(cursor: Cursor, game: GameState) -> str:
    name = cursor_name(cursor.focus, cursor.selection)
    return f"held {name}" if cursor.focus == ON_DICE and game.held >> cursor.die & 1 else name


def _totals(screen: str, game: GameState) -> Shown:
    return {f"{screen}/total {game.mode} {n}": total for n, total in enumerate(game.totals, 1)}


def plate_fields(held: Sequence[int], roll_number: int | None) -> Shown:
    faces = [*held, *[None] * DICE_COUNT][: DICE_COUNT - 1]
    fields: Shown = {f"plate/die {place}": face for place, face in enumerate(faces, 1)}
    return fields if roll_number is None else fields | {"plate/roll": roll_number}


def result_fields(game: GameState) -> Shown:
    fields = _totals("result", game)
    leaders = [seat for seat, total in enumerate(game.totals) if total == max(game.totals)]
    if len(game.cards) > 1 and (len(leaders) == 1 or game.mode is Mode.DEALER):
        fields[f"result/winner {game.mode}"] = seat_name(leaders[0]) if len(leaders) == 1 else None
    return fields


def title_fields(row: str, mode: Mode, purse: int, *, in_progress: bool) -> Shown:
    """CONTINUE moves the other rows, so each case has fields of its own."""
    case = "in_progress" if in_progress else "no_game"
    fields: Shown = {f"title/cursor {case}": row, f"title/mode {case}": str(mode)}
    return fields | {"title/purse": purse} if purse <= LARGEST_PURSE_SHOWN else fields


def options_fields(options: Options, config: FirmwareConfig) -> Shown:
    return {
        "options/ante": config.antes[options.ante_index],
        "options/speed": str(options.speed),
        "options/felt": str(options.felt),
        "options/sound": "on" if options.sound else "off",
    }


def describe(name: str) -> str:
    """A field, as a message names it."""
    kind, *rest = name.partition("/")[2].split()
    if kind in ("box", "offer", "filled"):
        return rest[0] if kind == "box" else f"{rest[0]} {kind}"
    if kind == "total":
        return f"total of seat {rest[1]}"
    if kind in ("die", "held"):
        return f"die {rest[0]}" + (" held" if kind == "held" else "")
    words = {"seat": "highlighted seat", "card": "other card on show", "colours": "felt's colours"}
    return words.get(kind, kind if name.startswith("statistics") else kind.replace("_", " "))
