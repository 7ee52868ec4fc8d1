import sys
from contextlib import closing

import pytest

from rig.protocol import commands
from rig.protocol.connection import Connection
from rig.protocol.errors import Crash, LostPort, SimulatorBug
from rig.protocol.links import process
from rig.protocol.links.process import ProcessLink

# Like upstream's: it reads a line at a time, and runs ticks as soon as it has read their line.
SIMULATOR = """
import os, signal, sys, time
frame = 0
for line in sys.stdin:
    if line[0] == "N":
        frame += int(line[1:])
        if frame >= 10:
            {event}
    replies = {{"?": "CHYD 0.1", "N": f"OK {{frame}}", "K": "OK", "L": "OK"}}
    print(replies.get(line[0], "ERR"), flush=True)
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


@pytest.mark.parametrize(
    ("event", "how"),
    [
        ("sys.exit(0)", "exited with status 0"),
        ("sys.exit(1)", "exited with status 1"),
        ("sys.exit(139)", "exited with status 139, which a shell gives for SIGSEGV"),
        ("signal.raise_signal(signal.SIGTERM)", "died of SIGTERM|exited with status 3"),
    ],
)
def test_any_ending_after_the_greeting_is_a_crash_with_all_of_stderr(simulate, event, how):
    connection = simulate(f"print(*range(5000), sep=chr(10), file=sys.stderr); {event}")
    for ask in (connection.tick, connection.resynchronise, lambda: connection.raw("Q")):
        with pytest.raises(Crash, match=how) as raised:
            ask()
        (stderr,) = raised.value.attachments
        assert stderr.data.split() == [b"%d" % number for number in range(5000)]
    assert (raised.value.notes[0], raised.value.notes[-1]) == ("stderr: 0", "stderr: 4999")


def test_an_ending_is_seen_while_a_child_keeps_the_pipe_open(simulate):
    child = "[sys.executable, '-Ic', 'import sys; sys.stdin.read()']"
    connection = simulate(f"import subprocess; subprocess.Popen({child}); os._exit(1)")
    with pytest.raises(Crash, match="exited with status 1"):
        connection.tick(1)


@pytest.mark.parametrize(
    ("program", "error"),
    [
        ("exit('usage: sim GAME')", LostPort),
        ("exit('==7==ERROR: AddressSanitizer: SEGV')", Crash),
        ("exit(139)", Crash),
    ],
)
def test_before_the_greeting_only_a_crash_is_the_firmwares(program, error):
    connection = Connection(ProcessLink([sys.executable, "-Ic", program]))
    with closing(connection), pytest.raises(error, match="exited with status"):
        connection.hello()


@pytest.mark.parametrize(
    ("status", "crashed"),
    [
        (0xC0000005, True),
        (0xC0000374, True),
        (0xC0000409, True),
        (0x80000003, True),
        (0xC0000135, False),
    ],
)
def test_windows_statuses_tell_a_crash_from_a_missing_dll(status, crashed):
    assert process.describe_status(status) == (f"died of exception {status:#x}", crashed)


@pytest.mark.parametrize(
    ("ticks", "status", "error"), [(180, 0, LostPort), (179, 0, Crash), (180, 1, Crash)]
)
def test_only_a_clean_exit_after_start_was_held_is_no_crash(simulate, ticks, status, error):
    connection = simulate(f"sys.exit({status})")
    connection.raw("K 40")
    with pytest.raises(error, match="held START" if error is LostPort else "exited"):
        connection.raw(f"N {ticks}")


def test_start_held_out_of_lockstep_may_end_it_too(simulate):
    connection = simulate("sys.exit(0)")
    connection.send(commands.buttons(0x40), commands.lockstep(False))
    with pytest.raises(LostPort, match="held START"):
        connection.send(commands.buttons(0), commands.ticks(1))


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
