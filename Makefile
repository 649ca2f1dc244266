PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: serve test test-slow lint bench

serve: $(VENV)/.site
	$(BIN)/mkdocs serve

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --maxprocesses 4 -m "not slow"

test-slow: $(VENV)/.dev
	$(BIN)/pytest -n auto --maxprocesses 4 -m slow

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.11 lint --error-on-warnings

bench: $(VENV)/.bench
	$(BIN)/python tests/benchmarks/run.py $(ARGS)

# pip reads dependency groups from 25.1 on.
$(VENV)/.site: pyproject.toml constraints.txt hatch_build.py
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	touch $@

$(VENV)/.dev: $(VENV)/.site
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[mcp,claude,convert,semantic]" --group dev
	touch $@

$(VENV)/.bench: $(VENV)/.site
	$(BIN)/python -m pip install --quiet -c constraints.txt --group bench
	touch $@
