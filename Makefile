# make run [CONFIG=FILE] [ARGS='...']   run the workflow; ARGS go to Snakemake
# make test                             linters, type checker and tests

PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
SNAKEMAKE_ARGS = --cores all $(ARGS) $(if $(CONFIG),--configfile '$(CONFIG)')

.PHONY: run resume test lint format

run: $(INSTALLED)
	$(BIN)/snakemake $(SNAKEMAKE_ARGS)

resume: $(INSTALLED)
	$(BIN)/embedscope resume $(SNAKEMAKE_ARGS)

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint
	$(BIN)/mypy

format: $(INSTALLED)
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	$(BIN)/snakefmt Snakefile workflow/rules

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
