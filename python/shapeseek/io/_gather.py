"""Turning the records of one source into shapes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from .._errors import ShapeError
from .._shape import Shape
from ._ids import Found
from ._record import NoOutlines, Options, Part, Record
from ._shapes import Omission

# An object left out is worth a warning from this share of the largest one's size. Lower is noisier.
COMPARABLE = 0.25

# What a parser raises, ours or a library's, when a file is not what its format says.
DAMAGE = (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, OSError, EOFError)


@dataclass
class Harvest:
    """Everything that one source gave."""

    found: list[Found] = field(default_factory=list)
    passed_over: list[Omission] = field(default_factory=list)
    skipped: list[Omission] = field(default_factory=list)
    doubts: list[Omission] = field(default_factory=list)


def gather(
    records: Callable[[], Iterable[Record]], name: str, file: str | None, options: Options
) -> Harvest:
    """Read one source. Faults are listed, not raised: `name` stands for the source in them."""
    harvest = Harvest()

    def note(item: str, error: Exception) -> None:
        listed = harvest.passed_over if isinstance(error, NoOutlines) else harvest.skipped
        listed.append(Omission(item, _cause(error)))

    try:
        for record in records():
            item = name if record.where is None else f"{name}, {record.where}"
            try:
                found, doubts = _shapes_of(record, file, options)
            except DAMAGE as error:
                note(item, error)
            else:
                harvest.found += found
                harvest.doubts += (Omission(item, doubt) for doubt in doubts)
    except (*DAMAGE, RecursionError) as error:
        note(name, error)
    if not (harvest.found or harvest.skipped or harvest.passed_over):
        harvest.passed_over.append(Omission(name, "it holds no outlines"))
    return harvest


def _shapes_of(record: Record, file: str | None, options: Options) -> tuple[list[Found], list[str]]:
    parts = record.parts()
    if not parts:
        raise NoOutlines("it holds no outline")
    doubts = []
    if options.objects == "largest" and len(parts) > 1:
        sizes = _sizes(parts)
        largest = int(np.argmax(sizes))
        if sorted(sizes)[-2] >= COMPARABLE * sizes[largest]:
            doubts.append('the largest of several objects was taken; objects="all" gives each')
        parts = [parts[largest]]
    doubts += dict.fromkeys(part.doubt for part in parts if part.doubt)

    found = []
    for part in parts:
        closed = part.closed if options.closed is None else options.closed
        meta = {**record.meta, **part.meta} if part.meta else record.meta
        shape = Shape(part.points, closed=closed, meta=meta, y_down=record.y_down)
        found.append(Found(shape, file, record.id, part.label, closed is None and not shape.closed))
    return found, doubts


def _sizes(parts: Sequence[Part]) -> list[float]:
    """Areas, or lengths if all are curves. Damage counts as largest, so that it is reported."""
    measure = _length if all(part.closed is False for part in parts) else area
    with np.errstate(all="ignore"):
        return [measure(part.points) for part in parts]


def area(points: ArrayLike) -> float:
    """The area inside a ring, by the shoelace formula."""
    xy = np.asarray(points, dtype=np.float64).reshape(-1, 2)
    x, y = (xy - xy[:1]).T
    return abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1])) / 2


def _length(points: ArrayLike) -> float:
    xy = np.asarray(points, dtype=np.float64).reshape(-1, 2)
    return float(np.hypot(*np.diff(xy, axis=0).T).sum())


def _cause(error: Exception) -> str:
    if isinstance(error, ShapeError):
        return str(error).removeprefix("shape: ")  # how a Shape without an id names itself
    if isinstance(error, OSError) and error.strerror:
        return f"it cannot be read ({error.strerror})"
    if isinstance(error, KeyError):
        return f"it is damaged: {error} is missing"
    return f"it is damaged ({error})"
