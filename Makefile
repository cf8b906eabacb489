PYTHON ?= python3
BIN := .venv/bin
PACKAGES := PYTHON=$(PYTHON) deploy/local/packages
# Bytecode is cached as modules are first used. Compiling every package ahead takes minutes.
unexport PYTHONDONTWRITEBYTECODE
# The tests run many processes at once. BLAS threads would only fight them for the cores.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest

.PHONY: packages-servers packages-tests help install demo demo-stream test pytest lint test-cluster soak bench accuracy papers

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-13s %s\n", $$1, $$2 }' Makefile

install: .venv/installed ## install namedis into .venv

demo: .venv/installed ## cluster pages, screen a list and follow everybody, with no servers
	$(BIN)/namedis cluster examples/people.jsonl
	$(BIN)/namedis cluster examples/feed.jsonl --watches examples/customers.csv
	$(BIN)/namedis cluster examples/news.jsonl --discover

demo-stream: packages-servers .venv/installed ## send the example through Kafka, a worker and Redis
	@PATH="$(CURDIR)/$(BIN):$$PATH" deploy/local/demo examples/people.jsonl

test: packages-tests .venv/installed-test ## run the linters and every test, side by side
	@$(MAKE) --no-print-directory --jobs 2 lint pytest

pytest: .venv/installed-test
	$(PYTEST) --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/installed-test ## check style, types and the import rule
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test-cluster: packages-tests .venv/installed-test ## run the service tests against a three-node Redis Cluster
	$(BIN)/python -m tests.on_cluster tests/stream $(ARGS)

soak: packages-servers .venv/installed-test ## inject faults into a long stream, and check that nothing is lost
	$(BIN)/python -m tests.faults.soak $(ARGS)

bench: packages-servers .venv/installed-bench ## measure speed and memory against their baselines
	$(BIN)/python -m benchmarks.speed $(ARGS)

accuracy: .venv/installed-bench ## score the methods on the corpora in NAMEDIS_CORPORA
	$(BIN)/python -m benchmarks.accuracy $(ARGS)

papers: .venv/installed-bench ## repeat the two papers' experiments on those corpora
	$(BIN)/python -m benchmarks.papers $(ARGS)

packages-servers packages-tests:
	@$(PACKAGES) $(@:packages-%=%)

$(BIN)/pip:
	@$(PACKAGES) venv
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[$*]'
	@touch $@ .venv/installed
