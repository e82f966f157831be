# Each target sets up what it needs in .venv, given Python 3.11 or later and Rust.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet
CORE := Cargo.toml Cargo.lock pyproject.toml $(shell find src -type f)

.PHONY: demo test lint bench dist

demo: .venv/core
	$(BIN)/shapeseek demo

test: .venv/core .venv/group-test
	cargo test --quiet
	$(BIN)/python -m pytest -q

lint: .venv/core .venv/group-test .venv/group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest shapeseek._core --mypy-config-file pyproject.toml
	cargo fmt --check
	PYO3_PYTHON=$(abspath $(BIN)/python) cargo clippy --quiet --all-targets --features python -- -D warnings

# Installs the peers and times everything. `make bench ARGS=--quick` takes under a minute.
bench: .venv/core .venv/group-bench
	$(BIN)/python benches/speed.py $(ARGS)

dist: .venv/pip
	$(BIN)/maturin build --release --sdist --out dist

.venv/pip:
	$(PYTHON) -m venv .venv
	$(PIP) "pip>=25.1" "maturin>=1.9.4,<2"
	touch $@

.venv/core: .venv/pip $(CORE)
	PATH="$(abspath $(BIN)):$$PATH" $(PIP) --no-build-isolation --editable .
	touch $@

.venv/group-%: .venv/pip pyproject.toml | .venv/core
	PATH="$(abspath $(BIN)):$$PATH" $(PIP) --no-build-isolation --editable ".[all]" --group $*
	touch $@
