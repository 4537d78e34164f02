# The first target you run creates .venv with the pinned packages.

PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: report nightly test lint bench cctools dictionary pins

# Options go in ARGS: make report ARGS="/data/catalog --anonymize"
report: .venv/installed
	$(BIN)/queuescope build $(ARGS)

nightly: .venv/installed
	@$(BIN)/queuescope nightly $(ARGS)

test: .venv/installed-dev .venv/oldest-duckdb
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: .venv/installed-dev
	$(BIN)/python -m bench $(ARGS)

dictionary: .venv/installed
	$(BIN)/python -m queuescope.cli.dictionary > docs/dictionary.md

# The real CCTools programs. Without them, the tests and benchmarks that compare against them are skipped.
cctools: .cctools/bin/geckodriver

# Firefox's driver comes along, since conda-forge has it too.
.cctools/bin/geckodriver:
	rm -rf .cctools
	micromamba create --yes --quiet --prefix "$(CURDIR)/.cctools" --channel conda-forge ndcctools geckodriver

# Move every pin to the newest release that pyproject.toml allows.
pins:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

# The oldest DuckDB that can read a warehouse, for the test that says so.
.venv/oldest-duckdb: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-warn-conflicts --target $@ duckdb==1.4.5

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	@$(BIN)/python -m compileall -q pipeline
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[dev]'
	@$(BIN)/python -m compileall -q pipeline
	@touch $@ .venv/installed
