PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test test-slow selftest test-kernel lint

run: $(INSTALLED)
	$(BIN)/pytest scenarios/joker.yaml

test: $(INSTALLED)
	$(BIN)/pytest -n 2 -m "not slow" --rig-board virtual:socket=no

test-slow: $(INSTALLED)
	$(BIN)/pytest -n 2 -m slow tests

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
