"""HTML: whole pages, and the fragments that a notebook shows."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any, TypeAlias

from .._errors import ShapeError
from .._results import Match, Matches
from .._shape import Shape
from .._words import counted, evidence, printable
from ..io._atomic import atomic_write
from . import _scene, _sentences
from ._svg import svg

if TYPE_CHECKING:
    from jinja2 import Environment

Items: TypeAlias = Match | Shape | Iterable[Match] | Iterable[Matches] | Iterable[Shape]

# A notebook draws this many of a long list, so that showing one is never slow.
IN_A_NOTEBOOK = 12


def page(items: Items, title: str | None = None) -> str:
    """An HTML page that needs no other file and runs no script.

    Parameters
    ----------
    items
        Matches give each query with its hits overlaid, and their figures in plain words. Shapes
        give a contact sheet.
    title
        The page's heading.
    """
    listed: list[Any] = [items] if isinstance(items, Match | Shape) else list(items)
    listed = [one for item in listed for one in (item if isinstance(item, Matches) else [item])]
    matches = all(isinstance(item, Match) for item in listed)
    if not matches and not all(isinstance(item, Shape) for item in listed):
        raise ShapeError("a page shows matches or shapes: pass files and arrays through read first")
    if not matches:
        return _render("page.html", title=title or counted(len(listed), "shape"), shapes=listed)
    groups, joins = _by_query(listed), any(map(_scene.is_join, listed))
    if title is None:
        title = "Pieces that fit" if joins else "Matches"
        if len(groups) == 1 and not joins:
            title += f" for {_sentences.name(listed[0].query, 'a query')}"
    return _render("page.html", title=title, groups=groups, joins=joins, shapes=None)


def save_page(
    items: Items,
    path: str | os.PathLike[str],
    title: str | None = None,
) -> None:
    """Write `page` to a file, whole or not at all."""
    text = page(items, title)
    with atomic_write(path) as file:
        file.write(text)


def notebook_shape(shape: Shape) -> str:
    return svg(_scene.traced(shape), 160)


def notebook_shapes(shapes: Sequence[Shape], heading: str = "") -> str:
    shown = shapes[: 2 * IN_A_NOTEBOOK]
    return _render("notebook.html", heading=heading, shapes=shown, more=len(shapes) - len(shown))


def notebook_matches(matches: Sequence[Match]) -> str:
    shown = matches[:IN_A_NOTEBOOK]
    more = len(matches) - len(shown)
    return _render("notebook.html", groups=_by_query(shown), shapes=None, more=more)


def _by_query(matches: Iterable[Match]) -> list[list[Match]]:
    return [list(group) for _, group in groupby(matches, lambda match: match.query)]


def _render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> Environment:
    from jinja2 import Environment, PackageLoader
    from markupsafe import Markup

    templates = Environment(
        loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters.update(printable=printable, svg=lambda *what: Markup(svg(*what)))
    templates.globals.update(scene=_scene, say=_sentences, evidence=evidence)
    return templates
