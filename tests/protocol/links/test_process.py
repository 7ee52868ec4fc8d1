import sys

import pytest

from rig.protocol import Connection, commands
from rig.protocol.errors import Crash, LostPort, SimulatorBug
from rig.protocol.links import ProcessLink

# Like upstream's: it reads a line at a time, and runs ticks as soon as it has read their line.
SIMULATOR = """
import os, signal, sys, time
frame = 0
for line in sys.stdin:
    if line[0] == "N":
        frame += int(line[1:])
        if frame >= 10:
            {event}
    print({{"?": "CHYD 0.1", "N": f"OK {{frame}}", "K": "OK"}}.get(line[0], "ERR"), flush=True)
"""


@pytest.fixture
def simulate():
    connection = Connection()

    def start(event):
        connection.attach(ProcessLink([sys.executable, "-Ic", SIMULATOR.format(event=event)]))
        assert connection.send(commands.buttons(1), commands.ticks(9)) == [True, 9]
        return connection

    yield start
    connection.close()


@pytest.mark.parametrize("then", ["", "; sys.exit(3)"])
def test_a_bug_line_fails_the_very_round_trip_that_drew_it(simulate, then):
    connection = simulate("print('BUG pixel outside the screen', file=sys.stderr)" + then)
    with pytest.raises(SimulatorBug, match="BUG pixel outside the screen"):
        connection.tick(1)


def test_other_talk_on_stderr_is_harmless_however_much(simulate):
    connection = simulate("print('no BUG here' * 20_000, file=sys.stderr)")
    assert connection.tick(1) == 10
    assert connection.raw("B") == ["ERR"]


def test_an_exit_is_a_lost_port_with_the_last_words(simulate):
    connection = simulate("sys.exit('left the game')")
    for _ in range(2):
        with pytest.raises(LostPort, match="exited with status 1, saying: left the game"):
            connection.tick(1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_segmentation_fault_is_the_firmwares_crash(simulate):
    no_core = "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
    connection = simulate(no_core + "signal.raise_signal(signal.SIGSEGV)")
    with pytest.raises(Crash, match="died of SIGSEGV"):
        connection.tick(1)


def test_closing_ends_a_simulator_that_hangs():
    link = ProcessLink([sys.executable, "-Ic", "import time; time.sleep(600)"])
    assert link.read(0.01) == b""
    link.close()
    assert not link.running


def test_a_missing_program_is_named():
    with pytest.raises(LostPort, match=r"cannot start the simulator.*no-such-simulator"):
        ProcessLink(["no-such-simulator"])
