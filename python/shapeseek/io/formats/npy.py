"""NumPy's .npy files: points or a mask, as if the array had been passed."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...index._arrays import NAME as INDEX_FILE
from .._memory import array_record, is_collection
from .._record import NoOutlines, Options, Record


def records(content: Path, path: Path, options: Options) -> Iterator[Record]:
    """One record, or one for each layer of a stack."""
    if INDEX_FILE.fullmatch(path.name):
        raise NoOutlines("it is part of a saved index, which Index.open opens")
    array = np.asarray(np.lib.format.open_memmap(content, mode="r"))  # never unpickles
    for layer in array if is_collection(array) else [array]:
        yield array_record(layer, options)
