"""Tables of x and y."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .._memory import points_record
from .._record import NoOutlines, Options, Record


def records(path: Path, options: Options) -> Iterator[Record]:
    """The one outline of a file with the header x,y."""
    header, *lines = path.read_text(encoding="utf-8-sig").splitlines()
    if header != "x,y":
        raise NoOutlines("it has no columns x and y")
    yield points_record(np.loadtxt(lines, delimiter=","), options)
