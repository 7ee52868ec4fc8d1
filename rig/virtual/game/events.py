"""The ways in which a tick can fail to return to the game's loop."""


class StartHeld(Exception):
    """START was held: a board resets, and a simulator exits."""


class Crashed(Exception):
    """The processor trapped. `registers` has mcause, mepc, mtval, ra and sp, in that order."""

    def __init__(self, registers: dict[str, int]) -> None:
        super().__init__(registers)
        self.registers = registers


class Hung(Exception):
    """The game is in a loop that never ends, and reads no more commands."""
