"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from .._errors import ShapeError


def check_target(
    path: str | os.PathLike[str],
    *,
    inputs: Iterable[str | os.PathLike[str]] = (),
    overwrite: bool = True,
) -> None:
    """Refuse a path that is one of `inputs` under any name, or that cannot take a new file."""
    target = Path(path)
    if not target.parent.is_dir():
        raise ShapeError(f"{path}: its folder does not exist")
    if not target.exists():
        return
    if not target.is_file():
        raise ShapeError(f"{path}: it is not a regular file")
    if any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise ShapeError(f"{path}: it is one of the inputs; write to another file")
    if not overwrite:
        raise ShapeError(f"{path}: it exists; choose another name, or pass overwrite=True")


@contextmanager
def atomic_write(
    path: str | os.PathLike[str],
    *,
    inputs: Iterable[str | os.PathLike[str]] = (),
    overwrite: bool = True,
    encoding: str = "utf-8",
) -> Iterator[TextIO]:
    """Open a text file that takes the place of `path` only if the block ends without an error."""
    check_target(path, inputs=inputs, overwrite=overwrite)
    target = Path(path).resolve()  # through a link, not over it
    draft = target.with_name(f".shapeseek-{secrets.token_hex(8)}.tmp")
    try:
        # A file name need not be valid Unicode, and may have become an id.
        with draft.open("x", encoding=encoding, errors="backslashreplace", newline="") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise ShapeError(f"{path}: it cannot be written ({error.strerror})") from error
    finally:
        draft.unlink(missing_ok=True)
