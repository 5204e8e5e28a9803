# Every target sets up what it needs. Without uv on PATH, a private one goes into .tools/.
UV := $(shell uv --version >/dev/null 2>&1 && command -v uv || echo .tools/uv/bin/uv)
BIN := .venv/bin
READY := .venv/.ready
AGENTS := .tools/agents

.PHONY: demo test test-agents lint lock

demo: $(READY)
	$(BIN)/python examples/demo.py

test: $(READY)
	$(BIN)/pytest -n auto

# Real agents, in a network namespace that has only loopback. Needs Linux, Node.js 20 and iproute2.
test-agents: $(READY) $(AGENTS)/.ready
	PATH="$$PATH:/usr/sbin:/sbin" unshare --net $$([ "$$(id -u)" = 0 ] || echo --map-root-user) \
		sh -c 'ip link set lo up && exec "$$@"' sh $(BIN)/pytest $(or $(ARGS),-n auto) tests/agents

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

# No package's install script is run, so the two native programs are linked here.
$(AGENTS)/.ready: tests/agents/package.json
	mkdir -p $(AGENTS)/bin
	cp $< $(AGENTS)
	npm install --prefix $(AGENTS) --ignore-scripts --no-package-lock --no-audit --no-fund
	cd $(AGENTS)/bin && arch=$$(node -p process.arch) && ln -sf "$$(node -p process.execPath)" \
		../node_modules/.bin/codex ../node_modules/.bin/gemini \
		../node_modules/@anthropic-ai/claude-code-linux-$$arch/claude \
		../node_modules/opencode-linux-$$arch/bin/opencode .
	touch $@

.tools/uv/bin/uv:
	python3 -m venv .tools/uv
	.tools/uv/bin/pip install --quiet uv
