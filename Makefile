PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo stack test lint dashboards setup constraints

demo: setup  ## a simulated debate, from posts to report
	$(BIN)/riftwatch demo

stack: setup  ## the same through a local Kafka broker, Prometheus and Alertmanager; needs Java and Maven
	$(BIN)/python deploy/local_stack.py

test: setup
	$(BIN)/pytest -n 2

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dashboards: setup  ## write grafana/dashboards from the code beside it
	PYTHONPATH=grafana $(BIN)/python -m riftwatch_grafana

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Riftwatch needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

constraints:  ## pin the newest versions that pyproject.toml allows; run it with Python 3.11
	rm -rf build/pins
	$(PYTHON) -m venv build/pins
	build/pins/bin/pip install --quiet --editable '.[dev,transformers]'
	build/pins/bin/pip freeze --exclude-editable > constraints.txt
