"""The bodies in the OpenAPI schema. The labeller checks a request, as it does everywhere else."""

from advsrl.events import COLUMNS
from advsrl.formats.json_checks import Json

_STRING, _NUMBER, _INTEGER = {"type": "string"}, {"type": "number"}, {"type": "integer"}
_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


def _list(items: Json) -> Json:
    return {"type": "array", "items": items}


def _object(title: str, required: str, **properties: Json) -> Json:
    return {
        "title": title,
        "type": "object",
        "required": required.split(),
        "properties": properties,
    }


def _one_or_list(*forms: Json) -> Json:
    return {"anyOf": [*forms, _list({"anyOf": list(forms)})]}


def _json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}


_ID = {"description": "Any value. The answer repeats it, and any other key of your own."}
_RANGE = _list(_INTEGER) | {"minItems": 2, "maxItems": 2, "description": "A half-open range."}
_SPAN: dict[str, Json] = {"text": _STRING, "tokens": _RANGE, "chars": _RANGE, "confidence": _NUMBER}

_ARGUMENT = _object(
    "Argument",
    "role name text tokens",
    **dict.fromkeys(("role", "name", "description"), _STRING),
    **_SPAN,
    head=_object("Head", "text tokens", **_SPAN),
)
_PREDICATE = _object(
    "Predicate",
    "text tokens arguments",
    **dict.fromkeys(("lemma", "sense", "kind"), _STRING),
    **_SPAN,
    arguments=_list(_ARGUMENT),
)
_SENTENCE = _object(
    "LabelledSentence",
    "words predicates verbs",
    id=_ID,
    text=_STRING,
    words=_list(_STRING),
    offsets=_list(_RANGE),
    predicates=_list(_PREDICATE),
    verbs=_list(_object("Verb", "", verb=_STRING, description=_STRING, tags=_list(_STRING))),
)
_DOCUMENT = _object("LabelledText", "sentences", id=_ID, sentences=_list(_SENTENCE))
_EVENT = _object(
    "Event",
    " ".join(COLUMNS),
    **{name: {"type": [_TYPES[x], "null"]} if x in _TYPES else {} for name, x in COLUMNS.items()},
)
_REQUEST = _one_or_list(
    _object("Text", "text", text=_STRING, id=_ID),
    _object("Sentence", "sentence", sentence=_STRING, id=_ID),
    _object(
        "Words",
        "words",
        words=_list(_STRING),
        predicates=_list({"anyOf": [_INTEGER, _object("Target", "tokens", tokens=_RANGE)]}),
        id=_ID,
    ),
    _STRING,
)
_REFUSALS = {
    400: "The body is not JSON.",
    408: "The body was sent too slowly.",
    413: "The request is too large.",
    422: "The request has none of the forms.",
    503: "The queue is full. Try again after `Retry-After` seconds.",
}


def _operation(description: str, content: Json) -> Json:
    error = _json(_object("Error", "error", error=_STRING))
    body = {"application/json": {"schema": _REQUEST, "example": {"text": "Ann sold the mill."}}}
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": body}},
        "responses": {
            200: {"description": description, "content": content},
            **{code: {"description": text, "content": error} for code, text in _REFUSALS.items()},
        },
    }


LABEL = _operation("The answer, or a list of them.", _json(_one_or_list(_DOCUMENT, _SENTENCE)))
EVENTS = _operation("The rows.", _json(_list(_EVENT)) | {"text/csv": {"schema": _STRING}})
