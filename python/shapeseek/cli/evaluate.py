"""`shapeseek evaluate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

import shapeseek as ss

from ._options import Comparing, Rerank, Sources
from ._output import Output
from ._reading import Reading

RANKS_IN_A_TABLE = 10


def evaluate(
    shapes: Sources,
    *,
    labels: Annotated[
        Path | None,
        Option(metavar="FILE", help="A table with ids in its first column, and their classes."),
    ] = None,
    label: Annotated[
        str | None,
        Option(metavar="NAME", help="The column of that table, or of the metadata, to use."),
    ] = None,
    comparing: Comparing,
    rerank: Rerank = None,
    output: Output,
    reading: Reading,
) -> None:
    """Measure how well a method finds each shape's class.

    Without --labels or --label, each subfolder is a class.

    \b
    Example:
      shapeseek evaluate shapes --labels labels.csv
    """
    from ._labels import from_metadata, from_subfolders, from_table

    reading.protect(output.file)
    read = reading.shapes(shapes, threads=comparing.threads)
    if labels is not None:
        reading.note_inputs([labels])
        classes = from_table(read, labels, label)
    else:
        classes = from_subfolders(read) if label is None else from_metadata(read, label)
    measures = asdict(ss.evaluate(ss.pairwise(read, rerank=rerank, **comparing.options()), classes))
    hits = measures.pop("hits")
    record = {"shapes": len(read), "classes": len(set(classes)), **measures}
    if output.format == "json":
        output.json(record | {"hits": hits})
    else:
        shown = hits[:RANKS_IN_A_TABLE] if output.format == "table" else hits
        output.records([record | {"hits": " ".join(map(str, shown))}])
