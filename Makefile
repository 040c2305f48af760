PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
CORPUS ?=
SUITES ?= search

.PHONY: demo test test-pg18 lint bench

$(VENV)/.demo: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q --disable-pip-version-check -e .
	@touch $@

$(VENV)/.test: $(VENV)/.demo
	$(BIN)/pip install -q --disable-pip-version-check -e '.[dev]'
	@touch $@

# Without npm, the tests that need these packages are skipped by name.
tests/node_modules: tests/package.json
	if command -v npm >/dev/null; then cd tests && npm install --no-audit --no-fund --no-package-lock && touch node_modules; fi

demo: $(VENV)/.demo
	cd examples && $(BIN)/bead-grep -C 1 'vector db'
	cd examples && { $(BIN)/bead-grep --then-ranked --limit 2 'proxy timeuot symptom'; test $$? = 1; }

test: $(VENV)/.test tests/node_modules
	$(BIN)/pytest -q -n auto --maxprocesses 4 $(PYTEST_ARGS)

test-pg18: $(VENV)/.test tests/node_modules
	BEAD_GREP_PG_BIN=fetch $(BIN)/pytest -q -n auto --maxprocesses 4 $(PYTEST_ARGS)

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.test
	@test -n "$(CORPUS)" || { echo 'Name a folder: make bench CORPUS=DIR'; exit 2; }
	$(BIN)/python -m bench "$(CORPUS)" $(SUITES) $(BENCH_ARGS)
