"""The catalogue, and a few faults closely. `rig selftest` shows that every one has an effect."""

import subprocess
import sys
from pathlib import Path

import pytest

from rig.games.chyacht.rules import Box
from rig.games.chyacht.rules.controls import A
from rig.games.chyacht.virtual.faults import FAULTS, find_fault, plant
from rig.games.chyacht.virtual.faults.family import FaultKind
from rig.verdict import BadInput
from rig.virtual.console import Crashed, Hung
from tests.games.chyacht.virtual.console import Console

SCENARIOS = Path(__file__).parents[4] / "scenarios"


@pytest.fixture
def with_fault(request):
    return lambda name: request.addfinalizer(plant(name))


def two_yachts():
    console = Console("J P")
    console.turn("44444", Box.YACHT)
    console.turn("44444", Box.FOURS)
    return console


def saved_with_a_hold():
    console = Console("J P")
    console.roll("12346")
    console.tap(A)
    console.save_and_quit()
    return console


def test_every_kind_has_faults():
    assert {fault.kind for fault in FAULTS.values()} == set(FaultKind)
    assert len(FAULTS) >= 60


def test_the_likeliest_scenario_files_exist():
    named = {stem for fault in FAULTS.values() for stem in fault.likeliest}
    assert named <= {path.stem for path in SCENARIOS.glob("*.yaml")}


def test_every_fault_can_be_taken_out_again():
    for name in FAULTS:
        plant(name)()
    assert two_yachts().line == "STATE 505 0 2 3 0 0 2 0 | 4 4 4 4 4 0 | 170 0"


def test_names_ignore_case_and_a_slip_gets_a_hint():
    assert find_fault("No_Yacht_Bonus").name == "no-yacht-bonus"
    with pytest.raises(BadInput, match="did you mean 'save-dropped'"):
        plant("save-droped")


def test_the_catalogue_loads_no_picture_library():
    code = (
        "import sys, rig.games.chyacht.virtual.faults; print({'numpy', 'cv2'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert run.stdout == "set()\n"


def test_no_yacht_bonus(with_fault):
    with_fault("no-yacht-bonus")
    assert two_yachts().line == "STATE 500 0 2 3 0 0 2 0 | 4 4 4 4 4 0 | 70 0"


def test_forgotten_holds_show_only_after_a_reboot(with_fault):
    with_fault("save-forgets-holds")
    console = saved_with_a_hold()
    assert "| 1 2 3 4 6 1 |" in console.line
    console.say("V")
    assert "| 1 2 3 4 6 0 |" in console.line


def test_a_dropped_save_hides_behind_the_same_save_from_a_clean_run(with_fault):
    flash = saved_with_a_hold().flash
    with_fault("save-dropped")
    assert Console(flash=saved_with_a_hold().flash)["purse"] == 500
    assert Console(flash=flash)["purse"] == 495


def test_a_save_can_survive_a_soft_reboot_and_not_a_reset(with_fault):
    with_fault("save-lost-on-reset")
    console = saved_with_a_hold()
    console.say("V")
    assert (console["purse"], Console(flash=console.flash)["purse"]) == (495, 500)


def test_one_save_in_fifty_is_dropped(with_fault):
    with_fault("save-dropped-sometimes")
    console, lost = Console(), 0
    for purse in range(100):
        console.say("J 2", f"M {purse}")
        console.save_and_quit()
        console.say("V")
        lost += console["purse"] != purse
    assert lost == 2


def test_a_wrong_face_leaves_the_state_right(with_fault):
    with_fault("wrong-face")
    console = Console("J P", "F 1 2 3 4 6")
    console.tap(A)
    console.ticks_until("cam", 4)
    assert "| 1 2 3 4 6 0 |" in console.line
    assert console.scene.thrown == (1, 2, 3, 4, 1)


def test_a_crash_has_its_registers(with_fault):
    with_fault("crash-on-yacht-bonus")
    with pytest.raises(Crashed) as crash:
        two_yachts()
    assert list(crash.value.registers) == ["mcause", "mepc", "mtval", "ra", "sp"]


def test_a_hang_waits_for_its_trigger(with_fault):
    with_fault("hang-in-house-plan")
    console = Console("F 2 2 2 2 2", "J P", "A 1")
    console.ticks_until("rolls", 2)
    with pytest.raises(Hung):
        console.run(500)
