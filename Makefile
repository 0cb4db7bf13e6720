# Needs Python 3.11 or later. Everything else goes into .venv, or from conda-forge into a cache.
PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
INSTALLED := .venv/.installed

.PHONY: demo test test-all quick bench lint install java lock

demo: install java
	@test ! -e demo || { echo "Keeping the last demo as demo.old"; rm -rf demo.old; mv demo demo.old; }
	$(BIN)/workbench demo demo

# A test often waits for a server, so three workers keep two cores busy.
test: lint java
	$(BIN)/pytest -n 3 --dist loadfile -m "not extended"

test-all: lint java
	$(BIN)/pytest -n 3 --dist loadfile

quick: install
	$(BIN)/pytest -n 2 --dist loadfile -m "not servers and not spark and not slow and not extended"

bench: java
	$(BIN)/python -m benchmarks
	$(BIN)/python -m benchmarks.queries
	$(BIN)/python -m benchmarks.build
	$(BIN)/python -m benchmarks.replication
	$(BIN)/python -m benchmarks.lakes

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy & $(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 && wait $$!
	$(BIN)/lint-imports

# Without compiled bytecode, each command's imports take three times as long.
install: $(INSTALLED)
	@$(BIN)/python -m compileall -q planner workbench tui

$(INSTALLED): requirements.lock pyproject.toml | $(UV)
	$(UV) pip install --quiet --python .venv --compile-bytecode --requirement requirements.lock --editable .
	@touch $@

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $$(grep -o '^uv==[^ ]*' requirements.lock)

# The workbench looks in its environment's lib/jvm, after JAVA_HOME and PATH.
java: install
	@$(BIN)/python -c 'from workbench.runtime.spark.java import find_java; raise SystemExit(not find_java())' || { \
		prefix=$$($(BIN)/python -m tests.support.programs openjdk=17) && ln -sfn "$$prefix/lib/jvm" .venv/lib/jvm; }

lock: | $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev --output-file requirements.lock
