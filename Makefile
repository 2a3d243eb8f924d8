# make run [CONFIG=FILE] [ARGS='...']   run the workflow; ARGS go to Snakemake
# make test                             linters, type checker and tests
# make test-crosscheck                  the cross-check against giotto-tda, GUDHI and POT
# make test-slurm                       on a SLURM that it starts itself; as root, on a spare machine
# make bench [ARGS=topology]            each peer and the product side by side

PYTHON ?= python$(file <.python-version)
BIN := .venv/bin
INSTALLED := .venv/installed
SNAKEMAKE_ARGS = --cores all $(ARGS) $(if $(CONFIG),--configfile '$(CONFIG)')

.PHONY: run resume test test-crosscheck test-slurm bench lint format

run: $(INSTALLED)
	$(BIN)/snakemake $(SNAKEMAKE_ARGS)

resume: $(INSTALLED)
	$(BIN)/embedscope resume $(SNAKEMAKE_ARGS)

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

test-crosscheck: $(INSTALLED)
	$(BIN)/pytest -ra tests/cluster/test_crosscheck.py

test-slurm: $(INSTALLED)
	$(BIN)/pytest -ra $(addprefix tests/cluster/test_,slurm.py offline.py local_gpu.py)

bench: $(INSTALLED)
	$(BIN)/python benchmarks/run.py $(ARGS)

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
	$(BIN)/python -m embedscope.config.reference >docs/config.md

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/pip show --quiet gensim 2>/dev/null || $(BIN)/python -m embedscope.build_gensim
	touch $@
