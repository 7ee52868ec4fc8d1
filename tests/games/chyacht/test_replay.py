import pytest

from rig.virtual.process import VirtualProcess, VirtualSettings
from tests.command import PROJECT

TRACES = PROJECT / "fixtures" / "traces"
JOKER = TRACES / "joker.trace"


def test_the_virtual_board_agrees_with_the_short_traces(rig):
    traces = sorted(path for path in TRACES.glob("*.trace") if path.stat().st_size < 15_000)
    done = rig("replay", *traces)
    assert (done.status, done.out.count("no difference")) == (0, 8)
    assert "no firmware was tested" in done.out


@pytest.mark.slow
def test_the_virtual_board_agrees_with_every_recorded_trace(rig):
    done = rig("replay", *sorted(TRACES.glob("*.trace")))
    assert (done.status, done.out.count("no difference")) == (0, 22)


def test_a_planted_bug_shows_as_the_first_difference(rig):
    done = rig("replay", JOKER, "--fault", "no-yacht-bonus")
    assert done.status == 1
    assert "joker.trace:" in done.out
    assert "totals  expected 170, board says 70" in done.out


def test_a_wrong_save_page_is_a_difference(rig):
    done = rig("replay", TRACES / "save-pages.trace", "--fault", "one-page-only")
    assert done.status == 1
    assert "in page" in done.out


def test_a_simulator_is_replayed_too(rig):
    done = rig("replay", TRACES / "joker-zeroed.trace", "--board", "sim:rig virtual --stdio")
    assert (done.status, done.out.count("no difference")) == (0, 1)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("save-pages", "overwrites the save pages"), ("menus", "blank flash"), ("wedged-cam", "")],
)
def test_a_physical_board_is_spared_a_trace_that_would_harm_it(rig, name, reason):
    with VirtualProcess(VirtualSettings()) as board:
        done = rig("replay", TRACES / f"{name}.trace", "--board", board.port(), "--allow-flash")
        assert board.counts()["ticks"] == board.counts()["flash_writes"] == 0
    assert done.status == 10
    assert "refused: " in done.out
    assert reason in done.out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "bad.trace: the trace sends nothing"),
        ("> H\n", "bad.trace:1: `H` has no reply"),
        ("> ?\n< CHYD 0.1\n= 3 STATE 1\n", "bad.trace:3: expected a count and a whole STATE line"),
        ("bild full\n", "bad.trace:1: unknown kind of line 'bild'; did you mean 'build'?"),
        ("> B\n", "bad.trace:1: `B` would leave a board in its bootloader"),
        ("version 2\n", "bad.trace:1: this trace is version 2"),
    ],
)
def test_a_bad_trace_names_its_line(rig, tmp_path, text, message):
    (tmp_path / "bad.trace").write_text(text)
    done = rig("replay", "bad.trace")
    assert done.status == 2
    assert message in done.err
