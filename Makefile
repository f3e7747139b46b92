PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test calibration benchmarks

demo: .venv/installed
	$(BIN)/seqtell demo -o seqtell-demo --force

test: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto --maxprocesses 4

calibration: .venv/installed
	$(BIN)/python benchmarks/calibration.py

benchmarks: .venv/installed-for-tests
	set -e; for name in accuracy discovery genome speed studies; do $(BIN)/python benchmarks/$$name.py $(DATA); done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-for-tests: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@ .venv/installed
