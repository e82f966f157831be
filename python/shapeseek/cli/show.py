"""`shapeseek show`."""

from __future__ import annotations

import sys
from typing import Any

import shapeseek as ss

from ._options import Html, Sources, Threads
from ._output import Output
from ._reading import Reading

PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".pdf")


class SheetOutput(Output):
    also = (".html", *PICTURES)


def show(
    shapes: Sources,
    *,
    output: SheetOutput,
    html: Html = None,
    threads: Threads = None,
    reading: Reading,
) -> None:
    """Draw what was traced, to check an input.

    The contact sheet goes to the terminal, or to an output file named *.html, *.png, *.svg or
    *.pdf. With --format, or into a pipe, the shapes are listed instead.

    \b
    Example:
      shapeseek show shapes -o sheet.html
    """
    reading.protect(output.file, html)
    read = reading.shapes(shapes, threads=threads)
    if html is not None:
        ss.report.save_page(read, html)
    if output.file is not None and output.suffix == ".html":
        ss.report.save_page(read, output.file)
    elif output.suffix in PICTURES:
        from ..report._plots import save_sheet

        with output.stream() as stream:
            save_sheet(read, stream.buffer, output.suffix[1:])
    elif sys.stdout.isatty() and not (output.chosen or output.file or html):
        from ..report._terminal import terminal_sheet

        sys.stdout.writelines(terminal_sheet(read))
    else:
        output.records([_summary(shape, output.format == "json") for shape in read])


def _summary(shape: ss.Shape, with_meta: bool) -> dict[str, Any]:
    width, height = (shape.points.max(axis=0) - shape.points.min(axis=0)).tolist()
    row = {"id": shape.id, "closed": shape.closed, "points": len(shape.points)}
    return row | {"width": width, "height": height} | ({"meta": shape.meta} if with_meta else {})
