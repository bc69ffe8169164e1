# Each target creates the environment that it needs: .venv/.NAME records that an extra is in it.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs bench gpu

demo: .venv/.base
	@$(BIN)/mazekit demo

test: .venv/.test
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: .venv/.test .venv/.lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

docs: .venv/.envs
	$(BIN)/python tools/reference.py

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(AREAS)

gpu: .venv/.test .venv/.cuda
	$(BIN)/pytest -q -m gpu
	$(BIN)/python -m benchmarks gpu

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".$(if $(filter base,$*),,[$*])"
	$(BIN)/python -m compileall -q src
	@touch $@
