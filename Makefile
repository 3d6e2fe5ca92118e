PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

# Paths reach the shell through the environment, so that any character in them stays text.
override VIDEOS := $(value VIDEOS)
override DATA := $(value DATA)
export VIDEOS DATA

.PHONY: run test bench

run: .venv/installed
	@if [ -n "$$VIDEOS" ]; then $(BIN)/reelrank import -- "$$VIDEOS" || true; fi
	@exec $(BIN)/reelrank serve

test: .venv/installed-dev
	@$(BIN)/python -m tests.browser.chromium
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

bench: .venv/installed-bench
	@test -n "$(B)" || { echo "Name a benchmark: make bench B=name. docs/benchmarks.md lists them."; exit 2; }
	@$(BIN)/python -m benchmarks.$(B) $${DATA:+--data "$$DATA"} $(if $(SEED),--seed $(SEED))

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Reelrank needs Python 3.11 or newer. Name one with PYTHON=." if sys.version_info < (3, 11) else 0)'
	@echo "Installing Reelrank into .venv. The first time takes a few minutes."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(INSTALL) .
	@$(BIN)/python -c "from reelrank.features.audio import warm_up; warm_up()"
	@touch $@

.venv/installed-dev .venv/installed-bench: .venv/installed-%: .venv/installed
	@$(INSTALL) ".[$*]"
	@touch $@
