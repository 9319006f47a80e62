"""File layouts. Each turns a file into `Sentence`s, and most turn a `Sentence` into text."""

from functools import partial
from typing import Any

from advsrl.formats import (
    calor,
    conll2005,
    conll2009,
    conll2012,
    conllu_srl,
    deep_srl,
    framenet,
    srl_jsonl,
    srl_text,
    xml_files,
)
from advsrl.formats.fitting import (
    with_flat_spans,
    with_head_words,
    with_one_predicate_a_word,
    with_plain_cells,
)
from advsrl.formats.format import Format

_SPANS = (with_plain_cells, with_one_predicate_a_word, with_flat_spans)
_HEADS = (with_plain_cells, with_one_predicate_a_word, with_head_words)
_tab_safe = partial(with_plain_cells, space=" ")
_LAYERED: dict[str, Any] = {"select": conll2005.select, "companions": conll2005.layers}
_read_props = partial(conll2005.read, require_words=False)

FORMATS = {
    "calor": Format("frames", calor.read, calor.write, [_tab_safe, calor.fit]),
    "conll2005": Format("spans", conll2005.read, conll2005.write, _SPANS, **_LAYERED),
    "conll2005_props": Format("spans", _read_props, conll2005.write_props, _SPANS, **_LAYERED),
    "conll2009": Format("dependencies", conll2009.read, conll2009.write, _HEADS),
    "conll2012": Format("spans", conll2012.read, conll2012.write, _SPANS, conll2012.select),
    "conllu_spans": Format("spans", conllu_srl.read_spans, companions=conllu_srl.treebank_files),
    "conllu_srl": Format(
        "dependencies",
        conllu_srl.read,
        conllu_srl.write,
        (_tab_safe, *_HEADS[1:]),
        companions=conllu_srl.treebank_files,
    ),
    "deep_srl": Format("spans", deep_srl.read, deep_srl.write, _SPANS),
    "framenet": Format("frames", framenet.read, select=xml_files.select, has_empty_files=True),
    "srl_jsonl": Format(None, srl_jsonl.read, srl_jsonl.write),
    "srl_text": Format(None, srl_text.read, srl_text.write),
}

WRITABLE = [name for name, format in FORMATS.items() if format.write_sentence]
