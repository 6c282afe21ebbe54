PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4
SEED ?= $(shell git log -1 --format=%cs)

.PHONY: run test test-slow test-share test-bounds test-lowest test-pythons test-platforms lint bench

run: .venv/run-ready
	$(BIN)/mastermind solve

test: .venv/dev-ready
	$(PYTEST) --dist loadfile

test-slow: .venv/dev-ready
	$(PYTEST) -m slow

test-share: .venv/dev-ready
	$(PYTEST) -m slow --share "$(SEED)"

test-bounds: .venv/dev-ready
	NUMBA_BOUNDSCHECK=1 $(PYTEST) tests/test_engines.py

test-lowest:
	platforms/run lowest

test-pythons:
	for version in 3.11 3.12 3.13 3.14; do platforms/run $$version || exit; done

test-platforms:
	platforms/run windows
	platforms/run arm

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev-ready
	$(BIN)/pytest benchmarks --benchmark-columns=min,median,rounds --benchmark-sort=name

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev-ready: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/run-ready
