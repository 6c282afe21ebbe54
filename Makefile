PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow lint bench

run: .venv/run-ready
	$(BIN)/mastermind solve

test: .venv/dev-ready
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test-slow: .venv/dev-ready
	$(BIN)/pytest -m slow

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
