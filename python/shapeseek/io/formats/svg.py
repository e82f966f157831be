"""SVG drawings: what is painted, under its transforms. No other file is ever opened."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from ..._errors import ShapeError
from ..._shape import MAX_POINTS
from .._record import Aside, BadLine, Options, Part, Record
from .._rings import signed_area, without_holes
from . import _svg_geometry as geometry

_GROUPS = ("svg", "g", "a", "switch")
_STYLES = ("display", "visibility", "opacity", "fill", "stroke")
_INHERITED = ("visibility", "fill", "stroke")
_RULE = re.compile(r"([^{}]*)\{([^{}]*)\}|[^{}]+")
_HREF = "http://www.w3.org/1999/xlink}href"

# References can multiply a small file's elements without end.
MOST_COPIES = 100_000
# A figure that covers this share of the canvas, in a drawing with others, is its backdrop.
BACKDROP_SHARE = 0.98

Matrix = NDArray[np.float64]


def records(content: bytes, path: Path, options: Options) -> Iterator[Record]:
    """The drawing as one record, in the user units of its root."""
    yield Record(_Drawing(content).parts, y_down=True)


class _Drawing:
    def __init__(self, content: bytes) -> None:
        self.root, self.lines = _parse(content)
        if self.root.tag != "svg":
            raise BadLine(self.lines[self.root], f"it starts with <{self.root.tag}>, not <svg>")
        self.named = {f"#{node.get('id')}": node for node in self.root.iter() if node.get("id")}
        self.rules: dict[str, str] = {}
        for sheet in self.root.iter("style"):
            for selectors, body in _RULE.findall(sheet.text or ""):
                for selector in map(str.strip, selectors.split(",")):
                    self.rules[selector] = f"{self.rules.get(selector, '')};{body}"
        self.canvas = (0.0, 0.0)
        self.visits = self.points = 0
        self.figures: list[list[Part]] = []
        self.asides: list[Aside] = []

    def parts(self) -> list[Part | Aside]:
        self.canvas = geometry.canvas_size(self.root)
        self._visit(self.root, np.eye(3), {}, ())
        figures = [[part for part in f if not self._is_backdrop(part)] for f in self.figures]
        if not any(figures):
            figures = self.figures
        elif sum(map(len, figures)) < sum(map(len, self.figures)):
            self.asides.append(Aside("a backdrop that fills the canvas"))
        parts = []
        for figure in figures:
            rings = [np.asarray(part.points) for part in figure if part.closed]
            outer = set(map(id, without_holes(rings)))
            parts += [part for part in figure if not part.closed or id(part.points) in outer]
        return [*parts, *self.asides]

    def _is_backdrop(self, part: Part) -> bool:
        area = self.canvas[0] * self.canvas[1]
        return area > 0 and abs(signed_area(np.asarray(part.points))) >= BACKDROP_SHARE * area

    def _visit(
        self, node: Element, matrix: Matrix, inherited: dict[str, str], uses: tuple[Element, ...]
    ) -> None:
        line = self.lines[node]
        self.visits += 1
        if self.visits > len(self.lines) + MOST_COPIES or self.points > MAX_POINTS:
            raise BadLine(line, f"it is over {MOST_COPIES:,} copies or {MAX_POINTS:,} points")
        style = {key: inherited[key] for key in _INHERITED if key in inherited} | self._style(node)
        if style.get("display") == "none" or style.get("opacity") == "0":
            return
        used = uses[-1] if uses and self.named[_reference(uses[-1])] is node else None
        is_group = node.tag in _GROUPS or (node.tag == "symbol" and used is not None)
        try:
            if is_group or node.tag == "use" or node.tag in geometry.FIGURES:
                matrix = matrix @ geometry.placement(node, used, node is self.root, self.canvas)
            if node.tag in geometry.FIGURES and style.get("visibility", "visible") == "visible":
                self._draw(node, matrix, style)
        except (ValueError, ArithmeticError, AssertionError, LookupError) as error:
            cause = " ".join(str(error).split())[:100]
            raise BadLine(line, f"<{node.tag}> is damaged ({cause})") from None

        if is_group:
            for child in node:
                self._visit(child, matrix, style, uses)
        elif node.tag == "use" and _reference(node) in self.named:
            if node in uses:
                raise BadLine(line, "<use> refers to itself")
            self._visit(self.named[_reference(node)], matrix, style, (*uses, node))
        elif node.tag in ("use", "image", "text"):
            self.asides.append(Aside(f"line {line}: <{node.tag}> is not an outline in this file"))

    def _style(self, node: Element) -> dict[str, str]:
        """Attributes, then rules for its tag, classes and id, then its own style."""
        classes = (f".{name}" for name in node.get("class", "").split())
        selectors = (node.tag, *classes, f"#{node.get('id')}")
        text = ";".join([*(self.rules.get(name, "") for name in selectors), node.get("style", "")])
        declared = (declaration.partition(":")[::2] for declaration in text.split(";"))
        pairs = ((key.strip(), value.strip()) for key, value in (*node.items(), *declared))
        return {key: value for key, value in pairs if key in _STYLES and value != "inherit"}

    def _draw(self, node: Element, matrix: Matrix, style: dict[str, str]) -> None:
        fill, stroked = style.get("fill"), style.get("stroke", "none") != "none"
        if fill == "none" and style.get("stroke") == "none":
            return
        # A filled path is painted closed. One that names only a stroke is meant as a line.
        filled = fill != "none" and (fill is not None or (node.tag == "path" and not stroked))
        meta = {"element": node.get("id")} if node.get("id") else None
        figure = []
        for points, closed in geometry.outlines(node, self.canvas):
            self.points += len(points)
            closed = closed or (filled and signed_area(points) != 0)
            figure.append(Part(points @ matrix[:2, :2].T + matrix[:2, 2], closed, meta=meta))
        self.figures.append(figure)


def _reference(use: Element) -> str:
    return use.get("href") or use.get(_HREF, "")


def _parse(content: bytes) -> tuple[Element, dict[Element, int]]:
    """The tree, and each element's line. Expat loads no external entity unless given a handler."""
    builder, lines = TreeBuilder(), {}
    parser = expat.ParserCreate(namespace_separator="}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        tag = tag.removeprefix("http://www.w3.org/2000/svg}")
        lines[builder.start(tag, attributes)] = parser.CurrentLineNumber

    parser.StartElementHandler = start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise BadLine(error.lineno, f"it is not valid XML ({cause})") from None
    except (LookupError, ValueError) as error:
        raise ShapeError(f"line 1: its encoding cannot be read ({error})") from None
    return builder.close(), lines
