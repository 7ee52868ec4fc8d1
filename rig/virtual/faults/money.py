"""Bugs in antes, payouts and statistics."""

from dataclasses import replace

from rig.rules import Box, GameState, Mode, SaveState, Scored
from rig.virtual.faults.family import Family, FaultKind, Sound

MONEY = Family(FaultKind.MONEY, "purse")
_ON_THE_SPOT = (SaveState, "pay_on_the_spot")
_PAYOUT = (SaveState, "end_payout")
_SETTLE = (SaveState, "settle")


@MONEY.fault((SaveState, "take_ante"), "A purse short of $100 antes $5, where $25 would do")
def ante_steps_down_too_far(sound: Sound[int], save_state: SaveState) -> int:
    antes = save_state.config.antes
    is_short = save_state.purse < antes[save_state.options.ante_index]
    ante = sound(save_state)
    if is_short:
        save_state.purse += ante - antes[0]
    return antes[0] if is_short else ante


@MONEY.fault((SaveState, "is_broke"), "A purse of exactly $5 counts as broke")
def broke_at_five(_sound: Sound[bool], save_state: SaveState) -> bool:
    return save_state.purse <= save_state.config.antes[0]


@MONEY.fault((SaveState, "refill"), "A refill adds $500 to what was left")
def refill_adds(_sound: Sound[None], save_state: SaveState) -> None:
    save_state.purse += save_state.config.starting_purse


@MONEY.fault((Mode, "is_staked"), "A party of two is played for money", "party")
def party_is_staked(_sound: Sound[bool], mode: Mode) -> bool:
    return mode <= Mode.PARTY2


@MONEY.fault((SaveState, "score"), "The dealer's yachts are paid to the player", "dealer")
def dealer_yacht_pays(sound: Sound[Scored], save_state: SaveState, box: Box) -> Scored:
    scored = sound(save_state, box)
    if save_state.game and scored.seat and scored.is_yacht:
        save_state.purse += save_state.game.ante
    return scored


@MONEY.fault(_ON_THE_SPOT, "A 100 bonus pays no ante", "joker")
def bonus_yacht_unpaid(
    sound: Sound[None], save_state: SaveState, game: GameState, scored: Scored
) -> None:
    sound(save_state, game, replace(scored, yacht_bonus=False))


@MONEY.fault(_ON_THE_SPOT, "Yachts and bonuses pay on the ante option, not the ante taken")
def pays_on_option(
    sound: Sound[None], save_state: SaveState, game: GameState, scored: Scored
) -> None:
    sound(
        save_state,
        replace(game, ante=save_state.config.antes[save_state.options.ante_index]),
        scored,
    )


@MONEY.fault(_ON_THE_SPOT, "The upper bonus pays $1 at every ante")
def upper_bonus_pays_one(
    sound: Sound[None], save_state: SaveState, game: GameState, scored: Scored
) -> None:
    sound(save_state, game, scored)
    if scored.upper_bonus:
        save_state.purse += 1 - game.ante // save_state.config.upper_bonus_ante_divisor


@MONEY.fault(_PAYOUT, "A score exactly on a tier's edge is paid as the tier below")
def tier_edge_missed(sound: Sound[int], save_state: SaveState, game: GameState) -> int:
    paytable = tuple((points + 1, antes) for points, antes in save_state.config.paytable)
    return sound(replace(save_state, config=replace(save_state.config, paytable=paytable)), game)


@MONEY.fault(_PAYOUT, "The paytable's top tier is never reached")
def top_tier_missed(sound: Sound[int], save_state: SaveState, game: GameState) -> int:
    paytable = save_state.config.paytable[:-1]
    return sound(replace(save_state, config=replace(save_state.config, paytable=paytable)), game)


@MONEY.fault(_PAYOUT, "A tie with the dealer pays nothing")
def tie_pays_nothing(sound: Sound[int], save_state: SaveState, game: GameState) -> int:
    return sound(replace(save_state, config=replace(save_state.config, tie_pays=0)), game)


@MONEY.fault(_PAYOUT, "Beating the dealer only returns the ante")
def win_pays_one(sound: Sound[int], save_state: SaveState, game: GameState) -> int:
    return sound(replace(save_state, config=replace(save_state.config, win_pays=1)), game)


@MONEY.fault(_SETTLE, "A loss to the dealer is not counted")
def losses_uncounted(sound: Sound[None], save_state: SaveState, game: GameState) -> None:
    losses = save_state.stats.dealer_losses
    sound(save_state, game)
    save_state.stats.dealer_losses = losses


@MONEY.fault(_SETTLE, "The biggest win includes the ante")
def biggest_win_gross(sound: Sound[None], save_state: SaveState, game: GameState) -> None:
    sound(save_state, game)
    save_state.stats.biggest_win = max(save_state.stats.biggest_win, save_state.end_payout(game))


@MONEY.fault(_SETTLE, "The best score is simply the last one")
def best_score_overwritten(sound: Sound[None], save_state: SaveState, game: GameState) -> None:
    sound(save_state, game)
    save_state.stats.best = game.totals[0]
