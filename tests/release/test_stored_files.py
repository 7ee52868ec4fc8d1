"""One file of each format, as the first release wrote it. See fixtures/release/README.md."""

import html
import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from rig.camera import read_dice

NO_CAMERA = "boards: [{name: bare, virtual: true, camera: none}]"


def keys(value, path=""):
    """The path of every key in a JSON value, with the kind of value that it holds."""
    if isinstance(value, dict):
        return {key for name, it in value.items() for key in keys(it, f"{path}.{name}")}
    if isinstance(value, list):
        return {key for item in value for key in keys(item, f"{path}[]")} or {path}
    kind = {str: ": text", bool: ": switch", int: ": number", float: ": number"}
    return {path, path + kind.get(type(value), "")}


def missing_keys(released, written):
    """A list that was empty may since have been given items."""
    now = keys(written)
    now |= {key[:at] for key in now for at, mark in enumerate(key) if mark in ".["}
    return keys(released) - now


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def results_of(project):
    (file,) = project.path.glob("reports/*/results.json")
    return json.loads(file.read_bytes())


def verdicts(project):
    return {result["name"]: result["verdict"] for result in results_of(project)["results"]}


def test_scenarios_a_script_and_their_goldens_pass(project):
    files = [project.copy(name).name for name in ("scenario.yaml", "pictures.yaml", "snap.txt")]
    project.copy("goldens", "fixtures/goldens/virtual")
    project.write("shelf.yaml", NO_CAMERA)
    project.pytest(*files)
    assert list(verdicts(project).values()) == ["passed"] * 8
    assert "SM STRAIGHT is worth 30" in verdicts(project)


@pytest.mark.slow
def test_every_frame_of_a_golden_is_compared(project):
    project.copy("pictures.yaml")
    project.copy("goldens", "fixtures/goldens/mine")
    project.write("shelf.yaml", NO_CAMERA)
    project.pytest("pictures.yaml", "--rig-goldens=mine", "--rig-fault=wrong-face", status=1)


def test_a_script_runs(project):
    output = project.rig("run", project.copy("script.txt"), "out")
    assert "6 5 4 3 3" in output
    written = {path.name for path in (project.path / "out").iterdir()}
    assert written >= {"table.png", "sheet.png", "throw.gif", "still.gif"}
    with Image.open(project.path / "out" / "table.png") as snap:
        assert snap.size == (384, 384)


def test_firmware_yaml_retunes_the_rules_and_the_virtual_board(project):
    project.copy("firmware.yaml")
    project.pytest(project.copy("retuned.yaml"))
    assert list(verdicts(project).values()) == ["passed"]


def test_a_shelf_gives_its_boards_and_budgets(project):
    project.copy("shelf.yaml")
    lines = project.rig("boards").splitlines()
    facts = {
        "by-serial": ["CG0123456789ABCDEF00000001", "9,000"],
        "by-port": ["/dev/serial/by-id/absent-board", "7,000"],
        "simulated": ["CHYD 0.1"],
        "modelled": ["CHYD 0.1"],
    }
    for name, wanted in facts.items():
        assert any(all(fact in line for fact in [name, *wanted]) for line in lines), lines


def rebuilt(quick_rig, project, run):
    folder = project.copy(f"runs/{run}", "reports/2020-01-01T000000Z")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    quick_rig("report", folder)
    assert all(path.is_file() for path in before)
    page = html.unescape((folder / "index.html").read_text(encoding="utf-8"))
    junit = ElementTree.parse(folder / "junit.xml")
    counts = [len(junit.findall(f".//{tag}")) for tag in ("failure", "error", "skipped")]
    return page, counts


def test_a_runs_results_arrive_whole(quick_rig, project, stored):
    page, counts = rebuilt(quick_rig, project, "finished")
    run = json.loads((stored / "runs" / "finished" / "results.json").read_bytes())
    sound, failed, skipped, error = run["results"]
    facts = [result["name"] for result in run["results"]]
    facts += [failed["summary"], skipped["summary"], error["summary"], failed["again"]]
    facts += [failed["mismatches"][0]["why"], *failed["notes"], failed["firmware"]]
    facts += [step["text"] for step in failed["findings"]["steps"]]
    facts += [failed["excerpt"][-1]["text"].strip()]
    facts += [attachment["caption"] for attachment in failed["evidence"][:1]]
    facts += ["test.trace", sound["findings"]["unmade"][0]["reason"]]
    facts += [sound["findings"]["retries"][0]["cause"], run["about"]["command"]]
    facts += [run["health"]["quarantined"][0]["cause"], run["health"]["recoveries"][0]["cure"]]
    assert [fact for fact in [*facts, "9,000"] if fact not in page] == []
    assert counts == [1, 1, 1]


def test_a_killed_runs_results_arrive(quick_rig, project):
    page, counts = rebuilt(quick_rig, project, "killed")
    assert [it for it in ("test_seeded_roll", "test_wrong_purse", "4321") if it not in page] == []
    assert counts[0] == 1


def test_a_soaks_results_arrive_with_their_plots(quick_rig, project):
    page, counts = rebuilt(quick_rig, project, "soak")
    assert "Time for a cycle" in page
    assert "Ticks in a cycle" in page
    assert counts == [0, 0, 0]


def test_results_are_written_with_the_same_keys(project, stored):
    project.copy("verdicts.yaml")
    project.copy("troubled-shelf.yaml")
    project.pytest("verdicts.yaml", "--rig-shelf=troubled-shelf.yaml", "--rig-seed=5", status=1)
    released = json.loads((stored / "runs" / "finished" / "results.json").read_bytes())
    assert missing_keys(released, results_of(project)) == set()
    assert verdicts(project) == {it["name"]: it["verdict"] for it in released["results"]}
    (folder,) = {path.parent for path in project.path.glob("reports/*/results.json")}
    assert {"index.html", "junit.xml", "summary.md"} <= {path.name for path in folder.iterdir()}


def test_a_soak_is_resumed_and_written_with_the_same_keys(project, stored):
    file = project.copy("soak.jsonl", "reports/soaks/2020-01-01T000000.000000Z-1.jsonl")
    released = records(file)
    project.rig("soak", "--resume", "--cycles", "5")
    now = records(file)
    assert now[:4] == released
    assert [(it["cycle"], it["hard"]) for it in now[4:] if "cycle" in it] == [(4, True), (5, False)]
    assert (now[4]["plan"]["seed"], now[4]["boards"]) == (9, ["virtual:tumble_salt=3"])
    assert missing_keys(released, now[4:]) == set()
    results = json.loads((stored / "runs" / "soak" / "results.json").read_bytes())
    assert missing_keys(results, results_of(project)) == set()


def test_a_failed_soak_stays_failed(project):
    output = project.rig("soak", "--resume-from", project.copy("failed-soak.jsonl"), status=1)
    assert records(project.path / "failed-soak.jsonl")[1]["again"] in output


@pytest.mark.slow
def test_a_soaks_failure_is_written_with_the_same_keys(project, stored):
    project.rig("soak", "--cycles=9", "--seed=9", "--fault=save-forgets-holds", status=1)
    (file,) = project.path.glob("reports/soaks/*.jsonl")
    assert missing_keys(records(stored / "failed-soak.jsonl"), records(file)) == set()


def test_a_wear_ledger_in_rig_home_counts_on(project):
    project.home.mkdir()
    (ledger,) = project.copy("wear").rename(project.home / "wear").iterdir()
    released = json.loads(ledger.read_bytes())
    command = [sys.executable, "-m", "rig", "virtual", "--socket"]
    with subprocess.Popen(command, cwd=project.path, stdout=subprocess.PIPE, text=True) as board:
        try:
            entry = {"name": "lab", "port": board.stdout.readline().strip()}
            shelf = {"boards": [entry | {"serial": released["board"]}]}
            project.write("shelf.yaml", json.dumps(shelf))
            project.rig("soak", "--cycles=2", "--hard-every=0", "--allow-flash")
        finally:
            board.terminate()
    now = json.loads(ledger.read_bytes())
    assert (now["board"], now["saves"]) == (released["board"], 7 + 2)
    assert now["runs"].items() > released["runs"].items()


def test_a_calibration_reads_its_cameras_photo(quick_rig, stored):
    output = quick_rig("read", stored / "photo.jpg", "--calibration", stored / "calibration.npz")
    assert "1 2 5 5 6" in output


def test_read_dice_takes_the_pictures_of_one_throw(stored):
    with Image.open(stored / "throw.png") as image:
        picture = np.asarray(image.convert("RGB"))[..., ::-1].copy()
    reading = read_dice(picture, picture)
    assert (list(reading.faces), reading.sure) == ([1, 2, 5, 5, 6], True)
    blank = read_dice(np.zeros_like(picture))
    assert not blank.sure
    assert blank.why


def test_a_failures_trace_is_replayed_to_its_end(project, stored):
    trace = stored / "runs" / "finished" / "a-second-yacht" / "test.trace"
    assert "257" in project.rig("replay", trace, "--fault", "no-yacht-bonus")


def test_a_virtual_flash_file_holds_its_game(project):
    flash = project.copy("virtual.flash")
    output = project.rig("virtual", "--stdio", "--flash", flash, stdin="L1\nV\nH\n")
    assert "STATE 85727 0 1 2 0 0 2 0 | 6 6 2 3 1 3 | 40 0" in output
