"""From a template to a file."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from advsrl.formats.files import drafted

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, path: Path, **values: Any) -> None:
    """Writes `path` whole or not at all. Iterators among the `values` are used as it is written."""
    with drafted(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(_TEMPLATES.get_template(template).generate(**values))
