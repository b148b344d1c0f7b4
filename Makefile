PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt

.PHONY: install demo test lint pytest

install: .venv/serve.installed

demo: install
	$(BIN)/python -m spacy project run demo
	for n in 1 2 3 4 5 6 7 8; do \
		$(BIN)/spanie sample bidding demo/notices/synthetic-$$n.pdf --seed 10002$$n || exit; \
	done
	@echo
	@echo "To correct what the model reads in eight more synthetic notices, open the review desk:"
	@echo
	@echo "    $(BIN)/spanie review demo/desk --documents demo/notices --model training/demo/model-best"

test: .venv/dev.installed node_modules/.installed
	$(MAKE) --jobs 2 --no-print-directory lint pytest

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent check

# Threads that spin while they wait would fight the other jobs for the cores.
pytest:
	OMP_WAIT_POLICY=PASSIVE $(BIN)/pytest -q --numprocesses 2 --dist loadfile

.venv/%.installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	test -x $(BIN)/uv || $(BIN)/python -m pip install --quiet uv
	$(INSTALL) --editable '.[$*]'
	touch $@

# Only the checks of the pages' scripts need Node.
node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@
