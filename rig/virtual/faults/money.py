"""Bugs in antes, payouts and statistics."""

from dataclasses import replace

from rig.rules import Box, Casino, Game, Mode, Scored
from rig.virtual.faults.family import Family, Kind, Sound

MONEY = Family(Kind.MONEY, "purse")
_ON_THE_SPOT = (Casino, "pay_on_the_spot")
_PAYOUT = (Casino, "end_payout")
_SETTLE = (Casino, "settle")


@MONEY.fault((Casino, "take_ante"), "A purse short of $100 antes $5, where $25 would do")
def ante_steps_down_too_far(sound: Sound[int], casino: Casino) -> int:
    antes = casino.tuning.antes
    is_short = casino.purse < antes[casino.options.ante_index]
    ante = sound(casino)
    if is_short:
        casino.purse += ante - antes[0]
    return antes[0] if is_short else ante


@MONEY.fault((Casino, "is_broke"), "A purse of exactly $5 counts as broke")
def broke_at_five(_sound: Sound[bool], casino: Casino) -> bool:
    return casino.purse <= casino.tuning.antes[0]


@MONEY.fault((Casino, "refill"), "A refill adds $500 to what was left")
def refill_adds(_sound: Sound[None], casino: Casino) -> None:
    casino.purse += casino.tuning.starting_purse


@MONEY.fault((Mode, "is_staked"), "A party of two is played for money", "party")
def party_is_staked(_sound: Sound[bool], mode: Mode) -> bool:
    return mode <= Mode.PARTY2


@MONEY.fault((Casino, "score"), "The dealer's yachts are paid to the player", "dealer")
def dealer_yacht_pays(sound: Sound[Scored], casino: Casino, box: Box) -> Scored:
    scored = sound(casino, box)
    if casino.game and scored.seat and scored.is_yacht:
        casino.purse += casino.game.ante
    return scored


@MONEY.fault(_ON_THE_SPOT, "A 100 bonus pays no ante", "joker")
def bonus_yacht_unpaid(sound: Sound[None], casino: Casino, game: Game, scored: Scored) -> None:
    sound(casino, game, replace(scored, yacht_bonus=False))


@MONEY.fault(_ON_THE_SPOT, "Yachts and bonuses pay on the ante option, not the ante taken")
def pays_on_option(sound: Sound[None], casino: Casino, game: Game, scored: Scored) -> None:
    sound(casino, replace(game, ante=casino.tuning.antes[casino.options.ante_index]), scored)


@MONEY.fault(_ON_THE_SPOT, "The upper bonus pays $1 at every ante")
def upper_bonus_pays_one(sound: Sound[None], casino: Casino, game: Game, scored: Scored) -> None:
    sound(casino, game, scored)
    if scored.upper_bonus:
        casino.purse += 1 - game.ante // casino.tuning.upper_bonus_ante_divisor


@MONEY.fault(_PAYOUT, "A score exactly on a tier's edge is paid as the tier below")
def tier_edge_missed(sound: Sound[int], casino: Casino, game: Game) -> int:
    paytable = tuple((points + 1, antes) for points, antes in casino.tuning.paytable)
    return sound(replace(casino, tuning=replace(casino.tuning, paytable=paytable)), game)


@MONEY.fault(_PAYOUT, "The paytable's top tier is never reached")
def top_tier_missed(sound: Sound[int], casino: Casino, game: Game) -> int:
    paytable = casino.tuning.paytable[:-1]
    return sound(replace(casino, tuning=replace(casino.tuning, paytable=paytable)), game)


@MONEY.fault(_PAYOUT, "A tie with the dealer pays nothing")
def tie_pays_nothing(sound: Sound[int], casino: Casino, game: Game) -> int:
    return sound(replace(casino, tuning=replace(casino.tuning, tie_pays=0)), game)


@MONEY.fault(_PAYOUT, "Beating the dealer only returns the ante")
def win_pays_one(sound: Sound[int], casino: Casino, game: Game) -> int:
    return sound(replace(casino, tuning=replace(casino.tuning, win_pays=1)), game)


@MONEY.fault(_SETTLE, "A loss to the dealer is not counted")
def losses_uncounted(sound: Sound[None], casino: Casino, game: Game) -> None:
    losses = casino.stats.dealer_losses
    sound(casino, game)
    casino.stats.dealer_losses = losses


@MONEY.fault(_SETTLE, "The biggest win includes the ante")
def biggest_win_gross(sound: Sound[None], casino: Casino, game: Game) -> None:
    sound(casino, game)
    casino.stats.biggest_win = max(casino.stats.biggest_win, casino.end_payout(game))


@MONEY.fault(_SETTLE, "The best score is simply the last one")
def best_score_overwritten(sound: Sound[None], casino: Casino, game: Game) -> None:
    sound(casino, game)
    casino.stats.best = game.totals[0]
