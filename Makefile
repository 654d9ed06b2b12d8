# Each target sets up what it needs in .venv, at the versions in requirements.lock.
PYTHON ?= python3
BIN := .venv/bin
BENCHMARK := .venv/benchmark/bin/python
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock
KERNEL := $(wildcard $(addprefix rsp_core/kernel/,*.pyx *.pxi *.pxd *.h builds.py))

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

benchmark: .venv/benchmark/ready
	$(BENCHMARK) -m benchmarks.speed
	$(BENCHMARK) -m benchmarks.paper
	$(BENCHMARK) -m benchmarks.theory_speed
	$(BENCHMARK) -m benchmarks.workflow
	$(BENCHMARK) -m benchmarks.cluster
	$(BENCHMARK) -m benchmarks.query
	$(BENCHMARK) -m benchmarks.pennies_speed

# Always builds, so that it also mends a kernel that was deleted.
install:
	rm -f .venv/has-package
	$(MAKE) .venv/has-package

# Needs uv. The lock holds names and versions only, for every platform.
lock:
	uv pip compile --quiet --universal --upgrade --python-version 3.15 --extra test --extra lint \
	    --group build --no-header --no-annotate --output-file requirements.lock pyproject.toml

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Python 3.15 or later is needed: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv

# The kernel is built in place, because Snakemake imports the package from beside the Snakefile.
.venv/has-package: .venv/pyvenv.cfg pyproject.toml setup.py requirements.lock $(KERNEL)
	@echo "Installing dependencies and compiling the kernel, which takes a minute or two."
	$(INSTALL) --upgrade setuptools cython
	$(INSTALL) --no-build-isolation --editable .
	touch $@

# Numba trails NumPy's releases, so the benchmarks have an environment of their own, outside the lock.
.venv/benchmark/ready: .venv/has-package
	$(PYTHON) -m venv $(@D)
	$(BENCHMARK) -m pip install --quiet --editable '.[benchmark]'
	touch $@

.venv/has-%: .venv/has-package
	$(INSTALL) $$($(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]["$*"])')
	touch $@
