"""From a template to a file or a string."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from advsrl.formats.files import drafted

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, path: Path, **values: Any) -> None:
    """Writes `path` whole or not at all. Iterators among the `values` are used as it is written."""
    with drafted(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(_templates().get_template(template).generate(**values))


def rendered(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


@cache
def _templates() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined  # `import advsrl` stays quick

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["json_in_script"] = _json_in_script
    return templates


def _json_in_script(value: Any) -> str:
    """Jinja's `tojson` spends six characters on each bracket, which doubles a page's size."""
    from markupsafe import Markup

    text = json.dumps(value, ensure_ascii=False)
    return Markup(text.replace("</", "<\\/").replace("<!", "\\u003c!"))
