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
