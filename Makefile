# `make run` and `make test` do all the set-up that they need.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
BENCHMARKS ?= search plan scale sweep find ask mcp_server

.PHONY: run test lint bench quality schema

run: .venv/.has-app
	$(BIN)/planscope

test: .venv/.has-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/.has-test .venv/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Every benchmark runs, and the target fails if any misses its bar. They read ../shared.
bench: .venv/.has-bench
	@status=0; for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m benchmarks.$$name || status=1; done; \
	exit $$status

quality: .venv/.has-bench
	$(BIN)/python -m benchmarks.quality

schema: .venv/.has-app
	$(BIN)/python -c 'import json, core.plan.handover.bundle as b; print(json.dumps(b.json_schema(), indent=2))' > docs/bundle.schema.json

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Planscope needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.has-app: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Planscope into .venv"
	$(INSTALL) .
	@touch $@

.venv/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Planscope and its $* extra into .venv"
	$(INSTALL) ".[$*]"
	@touch $@
