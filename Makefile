PYTHON_VERSION := $(shell cat $(dir $(lastword $(MAKEFILE_LIST))).python-version)
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
WRONG_PYTHON := The pinned packages need Python $(PYTHON_VERSION). Install it, or give its path: make PYTHON=/path/to/python
# Where one of these has no wheel, pip would compile for a long time before it fails.
COMPILED := h5py,llvmlite,matplotlib,numba,numpy,pandas,pyarrow,python-calamine,scikit-learn,scipy
RUN = $(BIN)/genesieve run $(if $(MIRROR),--mirror "$(MIRROR)") $(if $(OFFLINE),--offline)

.PHONY: example papers leaderboard reference test golden test-browser test-install test-slurm lint benchmark

example: .venv/.has-run
	@$(BIN)/genesieve run example

papers leaderboard: .venv/.has-run
	@$(RUN) $@

reference: papers leaderboard
	$(BIN)/python -m tools.keep_reference results/papers results/leaderboard

test: .venv/.has-test
	$(BIN)/pytest -n auto

golden: .venv/.has-test
	$(BIN)/python -m tests.golden.runs

test-browser: .venv/.has-test .venv/.has-browser
	$(BIN)/pytest -m browser

test-install: .venv/.has-test
	$(BIN)/pytest -m install

test-slurm: .venv/.has-test
	tools/slurm-test.sh

lint: .venv/.has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

benchmark: .venv/.has-test .venv/.has-benchmark
	$(BIN)/python -m benchmarks $(if $(MIRROR),--mirror "$(MIRROR)") $(ONLY)

# Named by its version, so that an environment of an earlier Python is replaced.
$(BIN)/python$(PYTHON_VERSION):
	@$(PYTHON) --version | grep -qF "Python $(PYTHON_VERSION)." || { echo "$(WRONG_PYTHON)"; exit 1; }
	$(PYTHON) -m venv --clear .venv

# .has-test is the package with its `test` extra, and so on; .has-run is the package alone.
.PRECIOUS: .venv/.has-%
.venv/.has-%: pyproject.toml requirements.txt | $(BIN)/python$(PYTHON_VERSION)
	@echo "Installing the pinned dependencies into .venv ..."
	@$(BIN)/python -m pip install --quiet --only-binary $(COMPILED) --constraint requirements.txt --editable ".$(if $(filter run,$*),,[$*])"
	@$(BIN)/python -m compileall -q src
	@touch $@
