PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test test-conda-pyodide lint benchmark

demo: $(VENV)/engine-installed
	@$(BIN)/python examples/demo.py

test: $(VENV)/tools-installed
	$(BIN)/python -m pytest -q -n auto --dist loadfile

test-conda-pyodide: $(VENV)/tools-installed
	$(BIN)/python -m pytest -q tests/places/conda_and_pyodide.py

lint: $(VENV)/tools-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(VENV)/tools-installed
	$(BIN)/python -m benchmarks

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/engine-installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/tools-installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@ $(VENV)/engine-installed
