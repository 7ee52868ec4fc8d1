import json

import pytest

CHOICE = "--board virtual --shelf s.yaml"
PLAY = f"{CHOICE} --allow-flash --over-budget --fault wrong-face"
COMMANDS = {
    "init": "folder --board virtual --camera none --allow-flash --no-flash",
    "doctor": f"{CHOICE} --udev-rule",
    "boards": CHOICE,
    "calibrate": f"{CHOICE} --camera none",
    "flash": f"a.bin {CHOICE} --revision 0 --overwrite-saves",
    "soak": f"""{PLAY} --cycles 1 --duration 1m --hard-every 2 --seed 1 --first-cycle 1 --resume
        --resume-from a.jsonl --reports r""",
    "explore": f"{PLAY} --duration 1m --outings 1 --seed 1 --saves 1 --out a.yaml --reports r",
    "selftest": "wrong-face --list --clean 1 --seed 1 --jobs 1 --scenarios s",
    "replay": f"a.trace b.trace {PLAY}",
    "run": f"a.txt out {PLAY} --reports r",
    "report": "reports --open",
    "shot": f"a.png --scale 2 {CHOICE} --camera none",
    "read": "a.png b.png --together --calibration a.npz --out r",
    "virtual": """--stdio --camera --lean --fault wrong-face --flash f --tuning f --retime 2
        --tumbles 9 --tumble-salt 1 --old-firmware --release --greeting hi --no-game
        --bootloader-version 2 --revision 1 --serial CG0123456789ABCDEF00000001 --paced --perf
        --away-s 1 --boot-s 1 --dead --mute --mute-after 1 --unplug-after 1 --replug-s 1 --worn
        --link-faults 0.1 --link-fault-kinds lost --link-seed 1 --stall-s 1 --socket --symlink f
        --tty f --gadget f""",
    "schema": "shelf --write s",
}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_takes_its_options(quick_rig, command):
    assert command in quick_rig(command, *COMMANDS[command].split(), "--help")


def test_an_unknown_option_is_bad_input_even_beside_help(quick_rig):
    """The test above rests on this."""
    assert "no-such" in quick_rig("soak", "--no-such", "--help", status=2)


def test_every_fault_keeps_its_name(quick_rig, stored):
    released = (stored / "faults.txt").read_text().split()
    listed = quick_rig("selftest", "--list").split()
    assert len(released) == 102
    assert [name for name in released if name not in listed] == []


@pytest.mark.parametrize(
    ("kind", "key"), [("scenario", "scenarios"), ("shelf", "boards"), ("firmware", "paytable")]
)
def test_each_schema_is_printed(quick_rig, kind, key):
    assert f'"{key}"' in json.dumps(json.loads(quick_rig("schema", kind)))


def test_a_board_spec_takes_every_setting_of_a_virtual_board(project):
    settings = """lean=no fault=wrong-face faults=panel-dead flash=a.flash flash_file=b.flash
        retime=1.5 tumbles=90 tumble_salt=1 old_firmware=no release=no no_game=no
        bootloader_version=2 revision=1 serial=CG0123456789ABCDEF00000001 paced=no perf away_s=0
        boot_s=0 dead=no mute=no mute_after=99999 unplug_after=99999 replug_s=1 worn=no
        link_faults=0 link_fault_kinds=lost link_seed=1 stall_s=1 socket"""
    spec = "virtual:greeting=CHYD 0.7," + ",".join(settings.split())
    assert "CHYD 0.7" in project.rig("boards", "--board", spec).replace(spec, "")
