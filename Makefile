WANTED := $(shell cat .python-version)
IS_WANTED := -c 'import sys; sys.exit("%d.%d" % sys.version_info[:2] != "$(WANTED)")' 2>/dev/null
PYTHON ?= $(shell for python in python$(WANTED) python3 $$(uv python find $(WANTED) 2>/dev/null); do \
	$$python $(IS_WANTED) && echo $$python && break; done)
VENV ?= .venv
BIN := $(VENV)/bin
LIGHT := $(VENV)-light
INSTALLED := $(VENV)/.installed

# What `make bench` times: a corpus in the conll2005 format, one in the framenet format, and raw text.
DATA ?= fixtures/conll2005/train
FRAMES ?= fixtures/framenet/train
TEXT ?= fixtures/text
# A trained he2017_adv for the prediction figures. Without it, one is trained for a short while.
ARCHIVE ?=

.PHONY: install pins demo test test-light lint models bench bench-more

# Keeps the environment $(1) if the wanted Python made it, and otherwise makes it anew.
make_venv = @$(1)/bin/python $(IS_WANTED) || { \
	$(or $(PYTHON),false) $(IS_WANTED) || { \
		echo "This project needs Python $(WANTED). Install it from python.org, or with"; \
		echo "'uv python install $(WANTED)' or 'pyenv install $(WANTED)', or name it: make PYTHON=..."; \
		exit 1; } >&2; \
	$(PYTHON) -m venv --clear $(1); }

# An environment from another Python is out of date, whatever its age.
ifneq ($(shell $(BIN)/python $(IS_WANTED) && echo yes),yes)
.PHONY: $(INSTALLED)
endif
ifneq ($(shell $(LIGHT)/bin/python $(IS_WANTED) && echo yes),yes)
.PHONY: $(LIGHT)/.installed
endif

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml .python-version
	$(call make_venv,$(VENV))
	$(BIN)/pip install --quiet --no-deps -r requirements.txt -e .
	touch $@

# Pins what a plain `pip install` resolves today.
pins:
	$(call make_venv,$(VENV))
	$(BIN)/pip install --quiet --dry-run --ignore-installed --report $(VENV)/resolved.json '.[dev]'
	$(BIN)/python .ci/pins.py $(VENV)/resolved.json requirements.txt

# The demo needs the light core alone, so it has an environment of its own.
$(LIGHT)/.installed: pyproject.toml .python-version
	$(call make_venv,$(LIGHT))
	$(LIGHT)/bin/pip install --quiet -e .
	touch $@

demo: $(LIGHT)/.installed
	$(LIGHT)/bin/advsrl label fixtures/demo.txt --to text

# A plain install has later versions of some libraries, so the core is tested there too.
# import-linter runs there as well: beside the `train` extra, a cap holds it at a release that
# cannot parse Python 3.14.
$(LIGHT)/.tools: $(LIGHT)/.installed
	$(LIGHT)/bin/pip install --quiet hypothesis import-linter pytest
	touch $@

# httpcore2 2.19 overflows on a timeout of over 24 days, which a mirror of the hub may ask for.
test-light: export HF_HUB_ETAG_TIMEOUT = 86400
test-light: $(LIGHT)/.tools
	$(LIGHT)/bin/pytest tests/core/folders tests/core/labelling tests/core/text/test_word_pieces.py

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(TESTS)

lint: install $(LIGHT)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(LIGHT)/bin/lint-imports --no-cache

# Each step goes on after a kill. The result is in runs/models, to be copied to advsrl/models.
# `large` teaches `small` on the raw text in this folder.
UNLABELLED ?= data/text
CREDIT := Trained on PropBank's annotation of the English Web Treebank and on PropBank's frame \
	files, by the PropBank project at the University of Colorado Boulder, with the words and trees \
	of UD English EWT.
.PRECIOUS: data/%/CREDIT.txt runs/%/model.tar.gz
models: $(UNLABELLED) runs/models/large runs/models/small

$(UNLABELLED):
	$(error $@ does not exist. Name a folder of raw English text: make models UNLABELLED=...)

runs/small/model.tar.gz: runs/models/large runs/models/untaught
runs/small/model.tar.gz: private OVERRIDES = -o '{"train_data_path.taught": "$(UNLABELLED)"}'
runs/models/small: private CREDIT += Also trained on model-labelled text, which its card credits.

data/%/CREDIT.txt: | install
	$(BIN)/allennlp srl-corpus $* data/$*

runs/%/model.tar.gz: | data/ewt/CREDIT.txt data/propbank/CREDIT.txt
	$(BIN)/allennlp train training_configs/shipped/$*.jsonnet -s runs/$* $(OVERRIDES) \
		$(if $(wildcard runs/$*/config.json),--recover)

runs/models/%: runs/%/model.tar.gz
	$(BIN)/allennlp srl-export $< $@ --licence CC-BY-SA-4.0 --credit "$(CREDIT)" \
		$(if $(filter large,$*),--adapters-only)

runs/small.tar.gz: advsrl/models/small/manifest.json | install
	mkdir -p runs
	$(BIN)/allennlp srl-archive small $@

# What has a target in docs/speed.md.
bench: install runs/small.tar.gz
	$(BIN)/python -m benchmarks.small $(DATA)
	$(BIN)/python -m benchmarks.small $(DATA) --model runs/small.tar.gz --rounds 1
	$(BIN)/python -m benchmarks.lstm $(DATA) $(if $(ARCHIVE),--archive $(ARCHIVE))
	$(BIN)/python -m benchmarks.transformer $(DATA)
	$(BIN)/python -m benchmarks.bigru $(FRAMES)
	$(BIN)/python -m benchmarks.command $(TEXT) --only tweets

bench-more: install
	$(BIN)/python -m benchmarks.server $(DATA)
	$(BIN)/python -m benchmarks.command $(TEXT) --only reports
	$(BIN)/python -m benchmarks.formats $(DATA)
	$(BIN)/python -m benchmarks.interfaces $(DATA) $(if $(ARCHIVE),--archive $(ARCHIVE))
	$(BIN)/python -m benchmarks.growth $(DATA)
