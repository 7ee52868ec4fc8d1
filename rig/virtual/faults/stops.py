"""Bugs that stop the game."""

from rig.rules import Box, Card, Dice, GameState, Scored, house
from rig.virtual.faults.family import Family, FaultKind, Sound
from rig.virtual.game.cam import DiceCam
from rig.virtual.game.events import Crashed, Hung
from rig.virtual.game.memory import Memory

CRASHES = Family(FaultKind.CRASH)
HANGS = Family(FaultKind.HANG)
_LOAD_ACCESS_FAULT, _STORE_MISALIGNED = 5, 6  # RISC-V's mcause


def _trap(mcause: int, mepc: int, mtval: int) -> Crashed:
    return Crashed(
        {"mcause": mcause, "mepc": mepc, "mtval": mtval, "ra": mepc - 0x1A4, "sp": 0x20004E10}
    )


@CRASHES.fault((GameState, "score"), "A 100 bonus reads past the end of a table", "joker")
def crash_on_yacht_bonus(sound: Sound[Scored], game: GameState, box: Box) -> Scored:
    scored = sound(game, box)
    if scored.yacht_bonus:
        raise _trap(_LOAD_ACCESS_FAULT, 0x7A3C, 0x20005004)
    return scored


@CRASHES.fault(
    (Memory, "save_and_quit"), "Saving a third card is a misaligned store", "save_mid_turn"
)
def crash_on_party_save(sound: Sound[None], memory: Memory) -> None:
    if len(memory.game.cards) > 2:
        raise _trap(_STORE_MISALIGNED, 0x9B12, 0x20000A5E)
    sound(memory)


@HANGS.fault((house, "plan_holds"), "The house plans for ever over five of a kind", "dealer")
def hang_in_house_plan(sound: Sound[int], card: Card, dice: Dice) -> int:
    if len(set(dice)) == 1:
        raise Hung
    return sound(card, dice)


@HANGS.fault((DiceCam, "throw"), "The physics never ends for a single die", "scoring")
def hang_on_single_die(sound: Sound[None], cam: DiceCam, game: GameState) -> None:
    sound(cam, game)
    if len(cam.thrown_faces) == 1:
        raise Hung
