PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

# What `make bench` times: a corpus in the conll2005 format, and one in the framenet format.
DATA ?= fixtures/conll2005/train
FRAMES ?= fixtures/framenet/train
# A trained he2017_adv for the prediction figures. Without it, one is trained for a short while.
ARCHIVE ?=
# A trained default transformer, for the raw-text figure. Without it, that figure is left out.
SMALL ?=

.PHONY: install demo test lint bench

install: $(INSTALLED)

$(INSTALLED): requirements.txt setup.cfg
	$(PYTHON) -m venv $(VENV)
	if $(BIN)/python -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then \
		$(BIN)/pip install --quiet --no-deps -r requirements.txt -e . ; \
	else \
		$(BIN)/pip install --quiet -e '.[dev]' ; \
	fi
# allennlp-models downloads NLTK data whenever it is imported, unless it finds this folder.
	mkdir -p $(VENV)/nltk_data/tokenizers/punkt/PY3
	touch $@

demo: install
	@mkdir -p runs
	@echo "Training on the fixtures, for a minute or two. The log is runs/demo.log."
	$(BIN)/allennlp train training_configs/transformer.jsonnet -s runs/demo --force \
		> runs/demo.log 2>&1 || { tail runs/demo.log; exit 1; }
	ALLENNLP_LOG_LEVEL=WARNING PYTHONWARNINGS=ignore $(BIN)/allennlp predict runs/demo/model.tar.gz fixtures/demo.jsonl \
		--silent --output-file runs/demo/predictions.jsonl
	@grep -o '"description": "[^"]*"' runs/demo/predictions.jsonl | cut -d '"' -f 4

test: install
	$(BIN)/pytest $(TESTS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: install
	$(BIN)/python -m benchmarks.lstm $(DATA) $(if $(ARCHIVE),--archive $(ARCHIVE))
	$(BIN)/python -m benchmarks.transformer $(DATA) $(if $(SMALL),--small $(SMALL))
	$(BIN)/python -m benchmarks.bigru $(FRAMES)
	$(BIN)/python -m benchmarks.formats $(DATA)
	$(BIN)/python -m benchmarks.interfaces $(DATA) $(if $(SMALL),--archive $(SMALL))
	$(BIN)/python -m benchmarks.growth $(DATA)
