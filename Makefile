# Every target sets up .venv first. Needs Python 3.11 or newer: make PYTHON=python3.12 picks another.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
TEST_PROCESSES ?= 2

.PHONY: install demo test lint docs constraints

install: $(INSTALLED)

demo: $(INSTALLED)
	$(BIN)/whipgraph demo

# Each test process has its own Neo4j, Redis and worker.
test: $(INSTALLED)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n $(TEST_PROCESSES) --dist loadfile $(PYTEST_ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

docs: $(INSTALLED)
	$(BIN)/python -m docs.schema > docs/schema.md

# Pins what pyproject.toml adds and keeps the other pins. UPGRADE=--upgrade moves them all.
constraints: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--quiet --no-header --no-annotate --output-file constraints.txt $(UPGRADE)

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt uv

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --python $(BIN)/python --compile-bytecode --constraint constraints.txt --editable '.[dev]'
	touch $@
