import numpy as np
import pytest

from rig.games.chyacht import wire
from rig.games.chyacht.wire import Focus
from rig.protocol import commands
from rig.protocol.commands import Button
from rig.verdict import BadInput


@pytest.mark.parametrize(
    ("command", "line"),
    [
        (commands.hello(), "?"),
        (commands.lockstep(True), "L1"),
        (commands.lockstep(False), "L0"),
        (commands.ticks(54), "N 54"),
        (commands.buttons(Button.A | Button.RIGHT | Button.SELECT), "K a1"),
        (commands.buttons(0), "K 0"),
        (wire.seed(4_294_967_295), "R 4294967295"),
        (wire.force(np.array([6, 5, 4, 3, 2])), "F 6 5 4 3 2"),
        (wire.jump("2"), "J 2"),
        (wire.purse(0), "M 0"),
        (wire.soft_reboot(), "V"),
        (wire.autoplay(True), "A 1"),
        (wire.cursor(Focus.CARD, 12), "C 3 12"),
        (wire.score(11), "G 11"),
    ],
)
def test_each_command_is_the_firmwares_line(command, line):
    assert command.text == line


@pytest.mark.parametrize(
    ("make", "arguments", "cause"),
    [
        (commands.ticks, [0], "from 1 to 65535, not 0"),
        (commands.ticks, [1.5], "whole number"),
        (commands.buttons, [0x100], "from 0 to 255"),
        (wire.seed, [2**32], "a seed must be"),
        (wire.seed, ["1\nV"], "whole number"),
        (wire.purse, [-5], "not -5"),
        (wire.force, [[1, 2, 3, 4, 7]], "from 1 to 6, not 7"),
        (wire.force, [[1, 2, 3]], "five dice, not 3"),
        (wire.jump, ["X"], "T O S E L P C 2 3 4"),
        (wire.jump, [""], "not ''"),
        (wire.cursor, [0, 0], "from 1 to 3"),
        (wire.cursor, [Focus.DICE, 5], "from 0 to 4"),
        (wire.score, [13], "from 0 to 12"),
        (commands.raw, ["N 1\nH"], "more than one line"),
        (commands.raw, ["N 0"], "not 0"),
        (commands.raw, ["N -3"], "not 0"),
    ],
)
def test_what_the_firmware_would_drop_or_misread_is_refused(make, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        make(*arguments)


@pytest.mark.parametrize("line", ["N 7", "N,7", "N7", "junk\tN 7", "x" * 100 + "N 7", "éN 7"])
def test_a_raw_line_is_understood_as_the_firmware_hears_it(line):
    command = commands.raw(line)
    assert (command.text, command.letter, command.number) == (line, "N", 7)
