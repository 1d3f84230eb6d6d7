PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder
FOLDERS := cli expectations flows lab ml models_dbt reports warehouse

.PHONY: demo test test-slow lint install constraints

demo: install
	$(BIN)/foldhouse demo

test: install
	$(PYTEST) -m 'not slow'

test-slow: install
	$(PYTEST) -m slow

lint: install
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	@# mypy and import-linter need the folders laid out as the one package that the wheel holds.
	@rm -rf .typing/foldhouse && mkdir -p .typing/foldhouse
	@for path in foldhouse/*.py foldhouse/settings $(FOLDERS); do ln -s ../../$$path .typing/foldhouse/; done
	cd .typing && ../$(BIN)/mypy --config-file ../pyproject.toml -p foldhouse
	cd .typing && ../$(BIN)/lint-imports ../pyproject.toml --no-cache
	$(BIN)/python -m sqlfluff lint --processes 2 models_dbt/models
	$(BIN)/python -m sqlfluff lint --processes 2 --templater placeholder cli expectations flows lab reports warehouse

install: .venv/installed

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

.venv/installed: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable '.[dev]'
	@# On every core, where pip would use one. As with pip, a library's file that does not compile is passed over.
	$(BIN)/python -W ignore -m compileall -qq -j 0 .venv/lib foldhouse $(FOLDERS) || true
	@# The tests read every view with this older client too.
	$(BIN)/python -m pip install --quiet --no-deps --upgrade --target .venv/old_duckdb duckdb==1.4.5
	touch $@

constraints:
	$(BIN)/python -m pip list --format freeze --exclude foldhouse --exclude pip | sed 's/+.*//' > constraints.txt
