"""Where the English treebanks behind PropBank split words otherwise than spaCy does."""

from typing import cast

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

_BOUND_PREFIXES = (
    *("anti", "bi", "co", "counter", "cross", "de", "e", "ex", "extra", "inter", "intra", "macro"),
    *("micro", "mid", "mini", "multi", "neo", "non", "over", "post", "pre", "pro", "pseudo", "re"),
    *("semi", "socio", "sub", "super", "tri", "ultra", "un", "vice"),
)
_LETTER = r"[^\W\d_]"
_RUNS = [r"[!?][!?.]+", *(rf"{mark}{{2,}}" for mark in ("-", "=", "_", "<", ">", r"\*"))]
_SUFFIXES = [
    rf"(?<={_LETTER})(?i:n't|'(?:m|d|re|ve|ll))",
    rf"(?<={_LETTER})-",
    r"(?<=\d)(?i:[ap]m)",
]
_DASH = "--+|\u2014"
_AT_DASH = r"""["'()!?,](?=--|\u2014)|(?<=--|.\u2014)["'(]"""
_WHOLE = ["Ft.", "Lt.", "Wed.", "id", "Id", "wed"]


def follow_treebank(english: Language) -> None:
    """Changes the tokenizer of a blank pipeline."""
    tokenizer, rules = cast(Tokenizer, english.tokenizer), english.Defaults
    after_no_prefix = "".join(rf"(?<!\b(?i:{prefix})-)" for prefix in _BOUND_PREFIXES)
    # A hyphen stays after a bound prefix, and inside a telephone number or a date.
    in_no_number = r"(?!(?<=\b\d{3}-)\d{4}\b|(?<=\d-)\d+-\d|(?<=-\d\d-)\d|(?<=-\d{3}-)\d)"
    infixes = [f"(?:{infix}){after_no_prefix}{in_no_number}" for infix in rules.infixes or ()]
    tokenizer.infix_finditer = compile_infix_regex([_DASH, _AT_DASH, *infixes]).finditer
    prefixes = [*_RUNS, rf"-(?={_LETTER})", *(rules.prefixes or ())]
    tokenizer.prefix_search = compile_prefix_regex(prefixes).search
    suffixes = [*_RUNS, *_SUFFIXES, *(rules.suffixes or ())]
    tokenizer.suffix_search = compile_suffix_regex(suffixes).search
    for word in _WHOLE:
        tokenizer.add_special_case(word, [{"ORTH": word}])
    for parts in (("and", "/", "or"), ("wan", "na")):
        tokenizer.add_special_case("".join(parts), [{"ORTH": part} for part in parts])
