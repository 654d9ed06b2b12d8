# Each target sets up what it needs in .venv, at the versions in requirements.lock.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock
KERNEL := $(addprefix rsp_core/kernel/,loop.pxi following.pxi selection.pxi lanes.h builds.py _response.pxd _response.pyx _delay.pyx)

.PHONY: run test lint benchmark install lock
.DELETE_ON_ERROR:

run: .venv/has-package
	$(BIN)/snakemake --cores all

test: .venv/has-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

benchmark: .venv/has-benchmark
	$(BIN)/python benchmarks/speed.py $(BASELINE)
	$(BIN)/python -m benchmarks.paper $(BASELINE)
	$(BIN)/python -m benchmarks.theory_speed

# Always builds, so that it also mends a kernel that was deleted.
install:
	rm -f .venv/has-package
	$(MAKE) .venv/has-package

# Needs uv. The lock holds names and versions only, for every platform.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --group build \
	    --no-header --no-annotate --output-file requirements.lock pyproject.toml

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# The kernel is built in place, because Snakemake imports the package from beside the Snakefile.
.venv/has-package: .venv/pyvenv.cfg pyproject.toml setup.py requirements.lock $(KERNEL)
	@echo "Installing dependencies and compiling the kernel, which takes a minute or two."
	$(INSTALL) --upgrade setuptools cython
	$(INSTALL) --no-build-isolation --editable .
	touch $@

.venv/has-%: .venv/has-package
	$(INSTALL) $$($(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]["$*"])')
	touch $@
