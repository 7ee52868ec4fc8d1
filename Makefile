PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
LOWEST := build/lowest

# The tests start Python hundreds of times, and each start would compile everything again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow test-lowest test-windows selftest test-kernel lint

run: $(INSTALLED)
	$(BIN)/pytest scenarios/joker.yaml

test: $(INSTALLED)
	$(BIN)/pytest -n 2 -m "not slow" --rig-board virtual:socket=no

test-slow: $(INSTALLED)
	$(BIN)/pytest -n 2 -m slow tests

# The main job, a camera and the command line, on the lowest version declared of each dependency.
test-lowest: $(LOWEST)/installed
	$(LOWEST)/bin/rig --help >/dev/null
	$(LOWEST)/bin/pytest -n 2 scenarios --rig-reports=$(LOWEST)/reports
	$(LOWEST)/bin/pytest -n 2 tests/release

# On Windows Python under Wine. The jobs for real Windows and macOS run the same tests.
test-windows:
	.ci/wine -m rig doctor --board virtual
	.ci/wine -m pytest @.ci/portable-tests

selftest: $(INSTALLED)
	$(BIN)/rig selftest

test-kernel: $(INSTALLED)
	$(BIN)/python -m tools.kernel

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

$(LOWEST)/installed: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	sed -n '/^dependencies/,/^]/s/.*"\(.*\)>=\(.*\)".*/\1==\2/p' $< >$(LOWEST)/floors.txt
	$(LOWEST)/bin/python -m pip install --quiet --requirement $(LOWEST)/floors.txt --editable . hypothesis
	touch $@
