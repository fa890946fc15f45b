PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet

.PHONY: run test lint benchmark

run: $(VENV)/.installed
	$(BIN)/gilded-tower run $(ARGS)

# The training tests need PyTorch, which is too large to ask of everyone. .ci/run runs them.
test: $(VENV)/.installed-test
	$(BIN)/pytest --ignore tests/vision/training $(ARGS)

lint: $(VENV)/.installed-test $(VENV)/.installed-lint $(VENV)/.installed-train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(VENV)/.installed-test
	$(BIN)/python -m benchmarks $(ARGS)

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) "pip>=25.1"
	$(INSTALL) --editable .
	@touch $@

# picamera2's own dependencies build only on a Pi; these are enough to check our calls against it.
$(VENV)/.installed-test: $(VENV)/.installed
	$(INSTALL) --group test
	$(INSTALL) --no-deps --group picamera
	@touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(INSTALL) --group $*
	@touch $@
