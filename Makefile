# `make run` and `make test` do all the set-up that they need.
PYTHON ?= python3
BIN := .venv/bin
BENCHMARKS ?= search plan scale sweep find ask tables many_files mcp_server slider

.PHONY: run test lint bench quality schema

run test:
	@$(PYTHON) start.py $@

lint:
	@$(PYTHON) start.py install test dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Every benchmark runs, and the target fails if any misses its bar. They read ../shared.
bench:
	@$(PYTHON) start.py install bench
	@status=0; for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m benchmarks.$$name || status=1; done; \
	exit $$status

quality:
	@$(PYTHON) start.py install bench
	$(BIN)/python -m benchmarks.quality

schema:
	@$(PYTHON) start.py install app
	$(BIN)/python -c 'import json, core.plan.handover.bundle as b; print(json.dumps(b.json_schema(), indent=2))' > docs/bundle.schema.json
