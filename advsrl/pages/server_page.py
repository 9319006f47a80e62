"""The page into which a person pastes text, and the result that it shows."""

from collections.abc import Sequence
from itertools import islice

from advsrl.formats.json_checks import Json
from advsrl.pages.answer_view import cards
from advsrl.pages.rendering import rendered

_MOST_SENTENCES, _MOST_ROWS = 500, 1000
_ALWAYS = ("sentence", "id", "predicate", "agent", "patient")
_NEVER = {"document", "lemma", "kind", "text", "start", "end", "sentence_start", "sentence_end"}


def server_page(nonce: str) -> str:
    return rendered("server.html", title="Who did what to whom?", nonce=nonce)


def result_view(answers: Sequence[Json], rows: Sequence[Json]) -> str:
    """The roles, and the columns of the table that say something."""
    shown = rows[:_MOST_ROWS]
    filled = {key for row in shown for key, value in row.items() if value} - _NEVER
    order = dict.fromkeys(key for row in shown for key in row)
    return rendered(
        "result.html",
        cards=list(islice(cards(answers), _MOST_SENTENCES)),
        sentences=sum(len(answer.get("sentences", [answer])) for answer in answers),
        columns=[key for key in order if key in filled or key in _ALWAYS],
        rows=shown,
        events=len(rows),
    )
