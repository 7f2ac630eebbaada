"""Filling the templates. Values are escaped in every HTML one."""

import re
from functools import cache

import jinja2

from kohinga.corpus.results import cell_text, counted


def _markdown(value: object) -> str:
    """As literal text within one table cell."""
    return re.sub(r"([\\`*_\[\]<>|&!~$])", r"\\\1", " ".join(str(value).split()))


def _is_link(value: object) -> bool:
    return isinstance(value, str) and re.match(r"(?i)https?://", value) is not None


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("kohinga.corpus"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(cell=cell_text, counted=counted, markdown=_markdown)
    environment.tests["link"] = _is_link
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)
