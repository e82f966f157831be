"""`shapeseek convert`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import shapeseek as ss

from .._words import counted
from ._messages import at_terminal, note
from ._options import Comparing
from ._reading import Reading, choose


def convert(
    sources: Annotated[
        list[str], Argument(metavar="SOURCES", help="Files, folders or globs to read.")
    ],
    *,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The .csv or .geojson file to write.")
    ],
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace the output if it exists. Never an input.")
    ] = False,
    align_to: Annotated[
        str | None, Option(metavar="ID", help="Turn, move and resize every shape onto this one.")
    ] = None,
    comparing: Comparing,
    reading: Reading,
) -> None:
    """Write shapes to long-form CSV or GeoJSON, as read or aligned to one of them.

    \b
    Examples:
      shapeseek convert shapes -o shapes.csv
      shapeseek convert shapes -o aligned.geojson --align-to hand-000.png
    """
    from ..io._atomic import check_target
    from ..io._write import writer_for

    writer_for(output)
    reading.protect(output)
    shapes: list[ss.Shape] = reading.shapes(sources, threads=comparing.threads)
    if align_to is not None:
        check_target(output, overwrite=overwrite)
        shapes = _aligned(shapes, choose(shapes, align_to, sources[0], "--align-to"), comparing)
    ss.io.write(shapes, output, overwrite=overwrite)
    note(f"wrote {counted(len(shapes), 'shape')} to {output}")


def _aligned(shapes: list[ss.Shape], target: ss.Shape, comparing: Comparing) -> list[ss.Shape]:
    """Each shape in the frame of `target`, with how well it fits in its metadata."""
    from .._progress import reporter

    aligned: list[ss.Shape] = []
    with reporter(at_terminal(), "aligning") as report:
        for shape in shapes:
            found = ss.match(shape, target, **comparing.options(progress=False))
            moved = shape.points @ found.matrix[:2, :2].T + found.matrix[:2, 2]
            aligned.append(
                ss.Shape(
                    shape.points if shape is target else moved,
                    closed=shape.closed,
                    id=shape.id,
                    meta={
                        **shape.meta,
                        "align_score": found.score,
                        "align_mirrored": found.mirrored,
                    },
                    y_down=target.y_down,
                )
            )
            report(len(aligned), len(shapes))
    return aligned
