"""Checks what a test passes to the player, before any of it reaches the board."""

from collections.abc import Iterable
from dataclasses import replace

from rig.player.wording import spell
from rig.protocol import Button
from rig.rules import Felt, FirmwareConfig, IllegalMove, Options, Speed
from rig.rules.errors import unknown_name


def check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and (not isinstance(count, int) or count < 1):
            raise IllegalMove(f"{name} must be a whole number from 1 up, not {count!r}")


def button_mask(buttons: Iterable[Button | str], ticks: int, config: FirmwareConfig) -> int:
    check_counts(ticks=ticks)
    mask = 0
    for button in buttons:
        if isinstance(button, str) and button.upper() not in Button.__members__:
            raise unknown_name("button", button, map(str.lower, Button.__members__))
        mask |= Button[button.upper()] if isinstance(button, str) else button
    if not mask:
        raise IllegalMove("name a button to press")
    if mask & Button.START and ticks >= config.timings.leave_game_hold:
        raise IllegalMove(f"START held for {config.timings.leave_game_hold} ticks leaves the game")
    return int(mask)


def changed_options(
    options: Options,
    config: FirmwareConfig,
    *,
    ante: int | None,
    speed: Speed | str | None,
    felt: Felt | str | None,
) -> Options:
    if ante is not None and ante not in config.antes:
        raise IllegalMove(f"the ante is one of {spell(config.antes)}, not {ante!r}")
    return replace(
        options,
        ante_index=options.ante_index if ante is None else config.antes.index(ante),
        speed=options.speed if speed is None else Speed.parse(speed),
        felt=options.felt if felt is None else Felt.parse(felt),
    )
