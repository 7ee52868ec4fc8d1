import pytest


def test_a_scripts_snaps_are_held_to_goldens_that_must_first_be_written(project):
    project.write("table.txt", "say J P\nwait 30\nsnap table\n")
    assert project.run("table.txt").ret == 10
    assert project.verdicts == {"table": "skipped"}

    written = project.run("table.txt", "--rig-update-goldens")
    written.stdout.fnmatch_lines(["1 golden changed:", "*virtual/table-table.png (new)"])
    assert project.run("table.txt").ret == 0

    project.write("table.txt", "say J C\nwait 30\nsnap table\n")
    assert project.run("table.txt").ret == 1
    assert list(project.report_folder.glob("table/golden-difference.png"))


def test_a_damaged_goldens_error_names_its_file(project):
    project.write("table.txt", "say J P\nsnap table\n")
    project.write("fixtures/goldens/virtual/table-table.png", "not a picture")
    outcome = project.run("table.txt")
    assert outcome.ret == 2
    outcome.stdout.fnmatch_lines(["*table-table.png: this golden cannot be read*"])


@pytest.mark.slow
def test_an_update_shows_each_change_and_lists_unused_goldens_only_after_a_whole_run(project):
    scenarios = "scenarios: [{{name: n, game: {}, steps: [wait: 30, snapshot: {}, {}]}}]"
    film = "roll: {dice: 12346, snapshot: throw, every: 60}"
    project.write("scenarios/a.yaml", scenarios.format("solo", "old", film))
    in_part = project.run("scenarios/a.yaml", "--rig-update-goldens")
    in_part.stdout.fnmatch_lines(["Unused goldens are listed only when *"])

    project.write("scenarios/a.yaml", scenarios.format("solo", "new", film.replace("46", "56")))
    whole = project.run("--rig-update-goldens")
    whole.stdout.fnmatch_lines(["1 golden that no test uses:", "    virtual/old.png"])
    assert {it.name for it in project.report_folder.glob("n/*")} == {"new.png", "throw.gif"}
    page = (project.report_folder / "index.html").read_text(encoding="utf-8")
    assert "<figcaption>virtual/throw.png (changed from frame" in page
    assert "data:image/gif" in page
