# Every target sets up what it needs. Without uv on PATH, a private one goes into .tools/.
UV := $(shell uv --version >/dev/null 2>&1 && command -v uv || echo .tools/uv/bin/uv)
BIN := .venv/bin
READY := .venv/.ready
AGENTS := .tools/agents
MODEL := .tools/model
PEERS := .tools/peers
# mcp-memory-service needs a Python that can load SQLite extensions, as a distribution's own can.
PEER_PYTHON ?= /usr/bin/python3
# Runs a command in a network namespace that has only loopback. Needs Linux and iproute2.
OFFLINE := PATH="$$PATH:/usr/sbin:/sbin" unshare --net $$([ "$$(id -u)" = 0 ] || echo --map-root-user) \
	sh -c 'ip link set lo up && exec "$$@"' sh

.PHONY: demo test test-agents test-installs test-versions stress bench lint lock

demo: $(READY)
	$(BIN)/python examples/demo.py

# Where the embedding model cannot be fetched, the tests of search by meaning are skipped.
test: $(READY)
	-$(MAKE) --no-print-directory $(MODEL)/.ready
	$(BIN)/pytest -n auto

# Needs Node.js 20.
test-agents: $(READY) $(AGENTS)/.ready
	$(OFFLINE) $(BIN)/pytest $(or $(ARGS),-n auto) tests/agents

test-installs: $(READY)
	$(BIN)/python .ci/installs.py $(UV)

# The tests on the lowest and on the newest releases that pyproject.toml allows.
test-versions: test-with-lowest-direct test-with-highest
test-with-%: | $(UV)
	$(UV) venv --quiet --clear .tools/$*
	$(UV) pip install --quiet --python .tools/$* --resolution $* --reinstall-package memvet .
	$(UV) pip install --quiet --python .tools/$* hypothesis pexpect pytest pytest-xdist
	.tools/$*/bin/pytest -n auto

# Needs Linux and strace. SHORT=1 is the form for CI, and SEED=N picks other random moments.
stress: $(READY)
	-$(MAKE) --no-print-directory $(MODEL)/.ready
	STRESS_SHORT=$(SHORT) STRESS_SEED=$(SEED) $(OFFLINE) $(BIN)/pytest -rsP $(or $(ARGS),-n 2) tests/stress

bench: $(READY) $(MODEL)/onnx/model.onnx $(addprefix $(PEERS)/,mcp-memory-service mempalace mem0)
	$(OFFLINE) $(BIN)/python benchmarks/compare.py $(ARGS)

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

FETCH := HF_HOME=.tools/hub HF_HUB_DISABLE_TELEMETRY=1 $(BIN)/python -c \
	'import sys, huggingface_hub as hub; from memvet.search.models import REPOSITORY, REVISION; \
	[hub.hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir="$(MODEL)") for name in sys.argv[1:]]'

$(MODEL)/.ready: | $(READY)
	$(FETCH) onnx/model_quantized.onnx tokenizer.json
	touch $@

# The form that the peers take.
$(MODEL)/onnx/model.onnx: | $(MODEL)/.ready
	$(FETCH) onnx/model.onnx config.json vocab.txt tokenizer_config.json special_tokens_map.json

$(PEERS)/%: benchmarks/peers/%.txt | $(UV)
	$(UV) venv --quiet --clear --python $(PEER_PYTHON) $@
	$(UV) pip install --quiet --compile-bytecode --python $@ -r $< || { rm -r $@; false; }

.tools/uv/bin/uv:
	python3 -m venv .tools/uv
	.tools/uv/bin/pip install --quiet uv
