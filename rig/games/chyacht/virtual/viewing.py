"""What the machine's screen shows, as values for the drawing."""

from rig.games.chyacht.rules import STOCK, Box, Mode, SaveState
from rig.games.chyacht.rules.controls import Screen, TitleItem, TitleMenu
from rig.games.chyacht.virtual.dice_cam import AT_REST, OFF, TABLE_BACK, shake_power
from rig.games.chyacht.virtual.machine import Machine
from rig.games.chyacht.virtual.play import PlayScreen
from rig.games.chyacht.virtual.views import (
    CamView,
    OptionsView,
    ResultView,
    Scene,
    StatsView,
    TableView,
    TitleView,
    View,
)

_DROP_TICKS = STOCK.timings.tray_drop  # As the drawing counts them.
_MODE_WORDS = ("SOLO", "VS DEALER", "2 PLAYERS", "3 PLAYERS", "4 PLAYERS")


def view_of(machine: Machine) -> View:
    felt = int(machine.memory.save_state.options.felt)
    return View(_scene(machine), felt, machine.frame, machine.navigator.brightness)


def _scene(machine: Machine) -> Scene:
    save_state = machine.memory.save_state
    menus = save_state.config.menus
    match machine.navigator.screen:
        case Screen.TITLE:
            return _title_view(save_state, machine.title)
        case Screen.OPTIONS:
            return OptionsView(_option_words(save_state), machine.options.row, menus.options)
        case Screen.STATS:
            return StatsView(
                tuple(getattr(save_state.stats, row, 0) for row in menus.statistics),
                menus.statistics,
            )
        case Screen.RESULT:
            totals = machine.memory.totals
            return ResultView(
                _result_words(machine.memory.game.mode, totals), totals, save_state.purse
            )
        case Screen.BROKE:
            return ResultView("BROKE", (), save_state.purse)
    if machine.play.cam.phase in (OFF, TABLE_BACK):
        return table_view(machine)
    return cam_view(machine.play)


def _title_view(save_state: SaveState, menu: TitleMenu) -> TitleView:
    items = menu.items(save_state)
    mode = _MODE_WORDS[save_state.options.mode]
    words = tuple(mode if item == TitleItem.NEW_GAME else item.upper() for item in items)
    return TitleView(words, items.index(menu.item(save_state)), save_state.purse)


def _option_words(save_state: SaveState) -> tuple[str, ...]:
    options = save_state.options
    ante = save_state.config.antes[options.ante_index]
    return f"${ante}", options.speed.name, options.felt.name, "ON" if options.sound else "OFF"


def _result_words(mode: Mode, totals: tuple[int, ...]) -> str:
    if len(totals) < 2:
        return "GAME OVER"
    if mode is not Mode.DEALER:
        return f"PLAYER {totals.index(max(totals)) + 1} WINS"
    if totals[0] == totals[1]:
        return "A TIE"
    return "YOU WIN" if totals[0] > totals[1] else "DEALER WINS"


def table_view(machine: Machine) -> TableView:
    play, save_state, game = machine.play, machine.memory.save_state, machine.memory.game
    is_showing = play.show.steps_left > 0
    seat_shown = (play.show.seat if is_showing else game.seat + play.seats_ahead) % len(game.cards)
    card = game.cards[seat_shown]
    offers = card.offers(game.dice) if game.has_rolled and seat_shown == game.seat else {}
    notice = play.banner if play.banner.text else play.message
    is_dropping = play.cam.phase == TABLE_BACK and play.cam.has_thrown
    return TableView(
        seat=game.seat,
        seat_shown=seat_shown,
        totals=game.totals,
        round=game.round,
        boxes=card.lettered(),
        offers=tuple(offers.get(box) for box in Box),
        upper_sum=card.upper_sum,
        upper_target=save_state.config.upper_bonus_from,
        upper_bonus=save_state.config.upper_bonus,
        dice=game.dice if (game.has_rolled or is_showing) and all(game.dice) else (),
        held=game.held,
        rolls_left=game.rolls_left,
        purse=save_state.purse,
        focus=play.cursor.focus,
        selection=play.cursor.selection,
        ticks_since_cam=0
        if is_dropping
        else _DROP_TICKS * play.ticks_since_cam // play.timings.tray_drop,
        banner=notice.text,
        banner_age=notice.age,
        pause_cursor=machine.pause.row if machine.pause.is_open else None,
        pause_rows=save_state.config.menus.pause,
        sound=save_state.options.sound,
    )


def cam_view(play: PlayScreen) -> CamView:
    cam = play.cam
    return CamView(
        seat=cam.seat,
        phase=cam.phase,
        phase_tick=cam.phase_tick,
        tumble_steps=cam.tumble.steps,
        tumble_seed=cam.tumble.seed,
        power=shake_power(cam.shake_ticks),
        roll_number=cam.roll_number,
        thrown=cam.thrown_faces,
        held=cam.held_faces,
        banner=play.banner.text if cam.phase >= AT_REST else "",
    )
