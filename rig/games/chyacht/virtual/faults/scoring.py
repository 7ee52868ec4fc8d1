"""Bugs in the points, the jokers and the money."""

from dataclasses import replace

from rig.games.chyacht.rules import UPPER_BOXES, Box, Card, Dice, GameState, Mode, SaveState, Scored
from rig.games.chyacht.rules.card import is_five_of_a_kind
from rig.games.chyacht.virtual.faults.family import Family, FaultKind, Sound

SCORING = Family(FaultKind.SCORING, "scoring")
OFFERS = (Card, "offers")
Offers = dict[Box, int]


def repriced(offers: Offers, box: Box, points: int, *, when: bool) -> Offers:
    return {**offers, box: points} if when and box in offers else offers


def _counts(dice: Dice) -> list[int]:
    return sorted(map(dice.count, set(dice)))


@SCORING.fault(OFFERS, "Four alike are not accepted as three of a kind")
def three_kind_exactly(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    return repriced(sound(card, dice), Box.THREE_KIND, 0, when=4 in _counts(dice))


@SCORING.fault(OFFERS, "Four of a kind adds up the four, not all five dice")
def four_kind_sums_four(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    points = 4 * max(dice, key=dice.count)
    return repriced(sound(card, dice), Box.FOUR_KIND, points, when=4 in _counts(dice))


@SCORING.fault(OFFERS, "Two pairs pass for a full house")
def two_pairs_full_house(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    points = card.config.full_house
    return repriced(sound(card, dice), Box.FULL_HOUSE, points, when=_counts(dice) == [1, 2, 2])


@SCORING.fault(OFFERS, "3 4 5 6 is not seen as a small straight")
def small_straight_misses_top(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    is_missed = 2 not in dice and not card.is_joker(dice)
    return repriced(sound(card, dice), Box.SMALL_STRAIGHT, 0, when=is_missed)


@SCORING.fault(OFFERS, "A pair inside a small straight breaks the run")
def pair_breaks_straight(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    inner = sorted(dice)[1:4]
    is_broken = len(set(dice)) == 4 and len(set(inner)) < 3
    return repriced(sound(card, dice), Box.SMALL_STRAIGHT, 0, when=is_broken)


@SCORING.fault(OFFERS, "Any five different faces make a large straight")
def large_straight_with_gap(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    points = card.config.large_straight
    return repriced(sound(card, dice), Box.LARGE_STRAIGHT, points, when=len(set(dice)) == 5)


@SCORING.fault((Card, "has_upper_bonus"), "The upper bonus needs 64")
def upper_bonus_from_64(_sound: Sound[bool], card: Card) -> bool:
    return card.upper_sum > card.config.upper_bonus_from


@SCORING.fault((Card, "has_upper_bonus"), "The upper bonus comes at 62")
def upper_bonus_from_62(_sound: Sound[bool], card: Card) -> bool:
    return card.upper_sum >= card.config.upper_bonus_from - 1


@SCORING.fault((Card, "has_upper_bonus"), "The upper bonus waits until all six boxes are full")
def upper_bonus_late(sound: Sound[bool], card: Card) -> bool:
    return sound(card) and not card.open_boxes(UPPER_BOXES)


@SCORING.fault((Card, "legal_boxes"), "A box that holds 0 can be scored again")
def zeroed_box_reopens(sound: Sound[list[Box]], card: Card, dice: Dice) -> list[Box]:
    zeroed = [] if card.is_joker(dice) else [box for box in Box if card.boxes[box] == 0]
    return sorted([*sound(card, dice), *zeroed])


@SCORING.fault((GameState, "pass_turn"), "Scoring does not clear the holds")
def holds_survive_score(sound: Sound[None], game: GameState) -> None:
    held = game.held
    sound(game)
    game.held = held


@SCORING.fault((GameState, "pass_turn"), "The fourth seat never gets a turn", "party")
def fourth_seat_skipped(sound: Sound[None], game: GameState) -> None:
    sound(game)
    if game.mode is Mode.PARTY4 and game.seat == 3:
        sound(game)


JOKERS = Family(FaultKind.JOKERS, "joker")
_BONUS = (Card, "earns_yacht_bonus")
_LEGAL = (Card, "legal_boxes")


@JOKERS.fault(_BONUS, "A further yacht earns no 100")
def no_yacht_bonus(_sound: Sound[bool], _card: Card, _dice: Dice) -> bool:
    return False


@JOKERS.fault(_BONUS, "The 100 is paid with 0 in the yacht box too")
def bonus_on_zeroed_yacht(_sound: Sound[bool], card: Card, dice: Dice) -> bool:
    return card.is_joker(dice)


@JOKERS.fault(_BONUS, "Only the first further yacht earns the 100")
def yacht_bonus_once(sound: Sound[bool], card: Card, dice: Dice) -> bool:
    return sound(card, dice) and not card.bonus_yachts


@JOKERS.fault(_BONUS, "A joker that has to go in a box for 0 earns no 100")
def no_bonus_for_zero(sound: Sound[bool], card: Card, dice: Dice) -> bool:
    return sound(card, dice) and any(card.offers(dice).values())


@JOKERS.fault((Card, "is_joker"), "With 0 in the yacht box there is no joker")
def no_joker_after_zero(sound: Sound[bool], card: Card, dice: Dice) -> bool:
    return sound(card, dice) and card.boxes[Box.YACHT] != 0


@JOKERS.fault(_LEGAL, "A joker may go in a lower box while its own upper box is open")
def joker_skips_own_box(sound: Sound[list[Box]], card: Card, dice: Dice) -> list[Box]:
    lower = [box for box in card.open_boxes() if box > Box.SIXES]
    return sorted({*sound(card, dice), *lower})


@JOKERS.fault(_LEGAL, "A joker may go in another upper box while a lower one is open")
def joker_upper_too_soon(sound: Sound[list[Box]], card: Card, dice: Dice) -> list[Box]:
    return sound(card, dice) if card.boxes[dice[0] - 1] is None else card.open_boxes()


@JOKERS.fault(OFFERS, "A joker is worth nothing as a large straight")
def joker_no_large_straight(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    return repriced(sound(card, dice), Box.LARGE_STRAIGHT, 0, when=card.is_joker(dice))


@JOKERS.fault(OFFERS, "Five of a kind is a full house while the yacht box is open")
def yacht_is_full_house(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    points = card.config.full_house
    return repriced(sound(card, dice), Box.FULL_HOUSE, points, when=is_five_of_a_kind(dice))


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
