"""`read`: from whatever the user holds to a list of shapes."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Literal, Protocol, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from .._arguments import choice
from .._errors import ShapeError
from .._progress import Progress
from .._shape import Shape
from . import _ids, _memory
from ._collect import collect
from ._record import Backdrop, Objects, Options
from ._shapes import Shapes


class Geometry(Protocol):
    """A Shapely geometry, a GeoDataFrame, or anything else that can show itself as GeoJSON."""

    @property
    def __geo_interface__(self) -> Any: ...


Source: TypeAlias = Shape | str | os.PathLike[str] | ArrayLike | Geometry | Iterable[Any]


def read(
    source: Source,
    *,
    objects: Objects = "largest",
    closed: bool | None = None,
    errors: Literal["raise", "skip"] = "raise",
    axes: Literal["xy", "yx"] = "xy",
    backdrop: Backdrop | None = None,
    image_size: tuple[int, int] | None = None,
    lonlat: bool | None = None,
    columns: tuple[str, str] | None = None,
    id_column: str | Sequence[str] | None = None,
    decimal: Literal[".", ","] | None = None,
    numbered: bool = True,
    threads: int | None = None,
    progress: Progress = None,
) -> Shapes:
    """Read outlines from files, arrays and geometries.

    Parameters
    ----------
    source
        A file, a folder (read with its subfolders, in natural order), a glob, a point array, a
        mask, an image, a data frame, a geometry, a `Shape`, or a list of any of these.
    objects
        What to take from a record that has several parts. ``"largest"`` warns if it leaves out one
        of comparable size, ``"all"`` takes each, and ``"labels"`` takes one for each value of a
        label image.
    closed
        `None` follows the format, and decides for bare points by the gap between their ends.
        `False` on an image follows a thin stroke. A `Shape` stays as it is.
    errors
        ``"skip"`` goes on past a damaged file or record, warns, and lists it in ``skipped``.
    axes
        ``"yx"`` if arrays and tables without a header hold (row, column), as scikit-image gives.
    backdrop
        What is not object in an image: ``"dark"``, ``"light"``, a pixel value or a colour. By
        default it is found from the border.
    image_size
        Width and height for YOLO labels whose images are not beside them.
    lonlat
        Whether geometries are in longitude and latitude, to be projected to local metres. By
        default GeoJSON files are, and other geometries are if their reference system says so.
    columns
        The names of a table's x and y columns, if they are unusual.
    id_column
        The column, or columns, that tell a table's shapes apart, if that is not plain.
    decimal
        A table's decimal mark, if its numbers can be read either way.
    numbered
        Whether shapes that have no id get "0", "1", and so on. If not, their id stays `None`.
    threads
        How many images to read at once. The default is one for each core.
    progress
        `True` for a bar on standard error, or a function of (done, total).

    Returns
    -------
    Shapes
        A list of `Shape` that also tells what was passed over or skipped.

    Raises
    ------
    ShapeError
        Naming the file or item, and the cause.

    Examples
    --------
    >>> import numpy as np
    >>> mask = np.zeros((60, 60), bool)
    >>> mask[5:55, 5:30] = True
    >>> shapes = read([mask, [(0, 0), (4, 0), (0, 3)]])
    >>> [shape.id for shape in shapes]
    ['0', '1']
    >>> shapes[0].points.min(axis=0)
    array([4.5, 4.5])
    """
    options = Options(
        objects, closed, axes, backdrop, image_size, lonlat, columns, id_column, decimal
    )
    choice("errors", errors, ("raise", "skip"))
    if _memory.is_stream(source):
        source = list(source)
    if isinstance(source, list | tuple) and set(map(type, source)) <= {Shape}:
        shapes = Shapes(source)
        shapes.files = getattr(source, "files", [])
    elif not (progress or lonlat or axes == "yx") and (
        plain := _from_arrays(source, closed, numbered)
    ):
        return plain
    else:
        shapes = collect(source, options, errors == "skip", threads, progress)
    if numbered:
        _ids.number(shapes)
    return shapes


def read_one(source: Source, **options: Any) -> Shape:
    """Read a source that holds exactly one shape.

    Takes the options of `read`. A `Shape` is returned as it is, and bare points get no id.

    Examples
    --------
    >>> read_one([(0, 0), (4, 0), (0, 3)])
    <Shape: closed, 3 points>
    """
    if isinstance(source, Shape):
        return source
    if not options and _memory.is_bare_points(source):
        return Shape(cast(ArrayLike, source), closed=None)
    shapes = read(source, numbered=False, **options)
    if len(shapes) != 1:
        name = source if isinstance(source, str | os.PathLike) else f"the {type(source).__name__}"
        raise ShapeError(
            f"{name}: it holds {len(shapes)} shapes where one is needed; read it and choose one"
        )
    return shapes[0]


def _from_arrays(source: Any, closed: bool | None, numbered: bool) -> Shapes | None:
    """The short way for sound point arrays, one or many. The long way names what is wrong."""
    source = [source] if _memory.is_bare_points(source) else source
    is_stack = isinstance(source, np.ndarray) and _memory.is_collection(source)
    if (is_stack or isinstance(source, list | tuple)) and all(map(_memory.is_bare_points, source)):
        with suppress(ShapeError):
            shapes = Shapes(
                Shape(points, closed=closed, id=str(i) if numbered else None)
                for i, points in enumerate(source)
            )
            shapes.guessed_open = [shape for shape in shapes if closed is None and not shape.closed]
            return shapes
    return None
