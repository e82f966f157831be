"""`shapeseek matrix`."""

from typing import Annotated

from typer import Option

import shapeseek as ss

from ._options import Comparing, Rerank, Sources
from ._output import Output
from ._reading import Reading

# Scores are float32, so digits beyond these are noise that would double the file.
DIGITS = 7


class MatrixOutput(Output):
    also = (".npz", ".npy")


def matrix(
    shapes: Sources,
    *,
    others: Annotated[
        list[str] | None,
        Option(metavar="PATH", help="The columns, if they are not the same shapes as the rows."),
    ] = None,
    comparing: Comparing,
    rerank: Rerank = None,
    output: MatrixOutput,
    reading: Reading,
) -> None:
    """Score every shape against every other.

    An output file named *.npz holds NumPy arrays, under the names that JSON uses: scores, and the
    query_ids and ids of its rows and columns. One named *.npy holds the scores alone, in the order
    that `shapeseek show` lists; without --rerank it may be larger than memory, and a stopped run
    can be resumed.

    \b
    Example:
      shapeseek matrix shapes -o scores.csv
    """
    reading.protect(output.file)
    rows = reading.shapes(shapes, threads=comparing.threads)
    columns = reading.shapes(others, threads=comparing.threads) if others else None
    out = output.file if output.suffix == ".npy" and rerank is None else None
    scores = ss.pairwise(
        rows, columns, rerank=rerank, out=out, overwrite=True, **comparing.options()
    )
    if out:
        return
    query_ids, ids = ([str(shape.id) for shape in side] for side in (rows, columns or rows))
    if output.suffix in MatrixOutput.also:
        import numpy as np

        with output.stream() as stream:
            if output.suffix == ".npy":
                np.save(stream.buffer, scores)
            else:
                np.savez(stream.buffer, query_ids=query_ids, ids=ids, scores=scores)
        return
    lines = (row.astype(float).round(DIGITS).tolist() for row in scores)
    if output.format == "json":
        output.json({"query_ids": query_ids, "ids": ids, "scores": list(lines)})
    else:
        labelled = ([id, *line] for id, line in zip(query_ids, lines, strict=True))
        output.rows(["query_id", *ids], labelled, styles={})
