# Every target sets up what it needs. Without uv on PATH, a private one goes into .tools/.
UV := $(shell uv --version >/dev/null 2>&1 && command -v uv || echo .tools/uv/bin/uv)
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint lock

demo: $(READY)
	$(BIN)/python examples/demo.py

test: $(READY)
	$(BIN)/pytest -n auto

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

# Run after changing the dependencies in pyproject.toml.
lock: | $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --group dev pyproject.toml -o requirements.lock

$(READY): requirements.lock | $(UV)
	$(UV) venv --quiet --allow-existing .venv
	$(UV) pip install --quiet --python .venv -r requirements.lock -e .
	touch $@

.tools/uv/bin/uv:
	python3 -m venv .tools/uv
	.tools/uv/bin/pip install --quiet uv
