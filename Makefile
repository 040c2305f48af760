PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
CORPUS ?=
SUITES ?= search
ifndef SEED
SEED := $(shell date +%s)
endif
FUZZ_EXAMPLES ?= 3000
LOCK := requirements-dev.lock
UV := .tools/uv/bin/uv
LOWEST := .tools/lowest
DEMO := .tools/demo
PARALLEL := -n auto --maxprocesses 4 --dist worksteal
# Outside the checkout, which the user who runs PostgreSQL may be unable to enter.
CITUS_DIR ?= $(or $(TMPDIR),/tmp)/bead-grep-citus-$(shell id -u)
# The tests start hundreds of processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: docs reference demo test test-pg18 test-lowest test-citus citus citus-stop soak fuzz lock lint bench

$(VENV)/.demo: pyproject.toml $(LOCK)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q --disable-pip-version-check -c $(LOCK) -e .
	@touch $@

$(VENV)/.test: $(VENV)/.demo
	$(BIN)/pip install -q --disable-pip-version-check -c $(LOCK) -e '.[dev]'
	@touch $@

$(UV):
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/pip install -q --disable-pip-version-check uv

# Keeps the versions that still fit. LOCK_ARGS=--upgrade moves them all.
lock: $(UV)
	$(UV) pip compile -q pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command 'make lock' -o $(LOCK) $(LOCK_ARGS)

# The product's dependencies at their floors, and the test tools at whatever fits beside them.
$(LOWEST)/.test: pyproject.toml | $(UV)
	$(UV) venv -q --clear --python $(PYTHON) $(LOWEST)
	$(UV) pip compile -q pyproject.toml --python $(LOWEST) --resolution lowest-direct \
		-o $(LOWEST)/floors.txt
	$(UV) pip install -q --python $(LOWEST) -c $(LOWEST)/floors.txt -e '.[dev]'
	@touch $@

# Without npm, the tests that need these packages are skipped by name, and `make lint` fails.
tests/node_modules: tests/package.json
	if command -v npm >/dev/null; then cd tests && npm install --no-audit --no-fund --no-package-lock && touch node_modules; fi

demo: $(VENV)/.demo
	cd examples && $(BIN)/bead-grep --commons -C 1 'vector db'
	cd examples && { $(BIN)/bead-grep --commons --then-ranked --limit 2 'proxy timeuot symptom'; test $$? = 1; }
	rm -rf $(DEMO) && mkdir -p $(DEMO) && cp -r examples/.agents $(DEMO)
	cd $(DEMO) && git init -q && git add -A && git -c user.name=Demo -c user.email=demo@example.org commit -qm Start
	cd $(DEMO) && $(BIN)/bead-grep --commons 'what we need' --rename requirements

test: $(VENV)/.test tests/node_modules
	$(BIN)/pytest -q $(PARALLEL) $(PYTEST_ARGS)

test-pg18: $(VENV)/.test tests/node_modules
	BEAD_GREP_PG_BIN=fetch $(BIN)/pytest -q $(PARALLEL) $(PYTEST_ARGS)

test-lowest: $(LOWEST)/.test tests/node_modules
	$(LOWEST)/bin/pytest -q $(PARALLEL) $(PYTEST_ARGS)

test-citus: $(VENV)/.test tests/node_modules
	TEST_ON_CITUS=1 $(BIN)/pytest -q $(PARALLEL) $(PYTEST_ARGS)

citus: $(VENV)/.demo
	@url=$$($(BIN)/python -m tests.citus start $(CITUS_DIR)) && \
		BEAD_GREP_DATABASE_URL=$$url $(BIN)/bead-vault db distribute && \
		echo "export BEAD_GREP_DATABASE_URL=$$url"

citus-stop: $(VENV)/.demo
	$(BIN)/python -m tests.citus stop $(CITUS_DIR)

fuzz: $(VENV)/.test
	FUZZ_SEED=$(SEED) FUZZ_EXAMPLES=$(FUZZ_EXAMPLES) $(BIN)/pytest -q tests/test_fuzz.py
	LONG_TESTS=1 $(BIN)/pytest -q tests/search/engine/test_agreement.py tests/faces/http/test_http.py

soak: fuzz
	$(BIN)/python -m soak --seed $(SEED) $(SOAK_ARGS)

lint: $(VENV)/.test tests/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	tests/node_modules/.bin/biome check --error-on-warnings
	tests/node_modules/.bin/tsc -p tests/tsconfig.json

docs: $(VENV)/.test
	$(BIN)/mkdocs build --strict
	$(BIN)/bead-vault links --broken .

reference: $(VENV)/.demo
	$(BIN)/python -m docs.keywords
	$(BIN)/python -m docs.reference

bench: $(VENV)/.test
	@test -n "$(CORPUS)" || { echo 'Name a folder: make bench CORPUS=DIR'; exit 2; }
	$(BIN)/python -m bench "$(CORPUS)" $(SUITES) $(BENCH_ARGS)
