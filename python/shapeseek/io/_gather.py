"""Turning the records of one source into shapes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from .._errors import ShapeError
from .._shape import Shape
from ._ids import Found
from ._record import COMPARABLE, Aside, NoOutlines, Options, Part, Record
from ._rings import as_points, signed_area, steps
from ._shapes import Omission


@dataclass
class Harvest:
    """Everything that one source gave."""

    found: list[Found] = field(default_factory=list)
    passed_over: list[Omission] = field(default_factory=list)
    skipped: list[Omission] = field(default_factory=list)
    doubts: list[Omission] = field(default_factory=list)
    images: set[str] = field(default_factory=set)  # the pictures that it annotates

    @contextmanager
    def noting(self, item: str) -> Iterator[None]:
        """List a fault in `item` instead of raising it."""
        try:
            yield
        except (ImportError, Warning):
            raise
        except NoOutlines as error:
            self.passed_over.append(Omission(item, str(error)))
        except Exception as error:  # decoders raise every kind there is on a damaged file
            self.skipped.append(Omission(item, _cause(error)))


def gather(
    records: Callable[[], Iterable[Record]], name: str, file: str | None, options: Options
) -> Harvest:
    """Read one source. Faults are listed, not raised: `name` stands for the source in them."""
    harvest = Harvest()
    # Overflow and NaN are reported by Shape, with the item's name.
    with harvest.noting(name), np.errstate(all="ignore"):
        for record in records():
            if record.image:
                harvest.images.add(record.image)
            item = name if record.where is None else f"{name}, {record.where}"
            with harvest.noting(item):
                _add(harvest, record, item, file, options)
    if not (harvest.found or harvest.skipped or harvest.passed_over):
        harvest.passed_over.append(Omission(name, "it holds no outlines"))
    return harvest


def _add(harvest: Harvest, record: Record, item: str, file: str | None, options: Options) -> None:
    parts = []
    for part in record.parts():
        if isinstance(part, Aside):
            harvest.passed_over.append(Omission(item, part.what))
        else:
            parts.append(part)
    if not parts:
        raise NoOutlines("it holds no outline")
    doubts = []
    if options.objects == "largest" and len(parts) > 1:
        sizes = _sizes(parts)
        largest = int(np.argmax(sizes))  # NaN counts as largest, so that it is reported
        if sorted(sizes)[-2] >= COMPARABLE * sizes[largest]:
            doubts.append('the largest of several objects was taken; objects="all" gives each')
        parts = [parts[largest]]
    doubts += dict.fromkeys(part.doubt for part in parts if part.doubt)
    harvest.doubts += (Omission(item, doubt) for doubt in doubts)

    for number, part in enumerate(parts, 1):
        closed = part.closed if options.closed is None else options.closed
        meta = {**record.meta, **part.meta} if part.meta else record.meta
        with harvest.noting(item if len(parts) == 1 else f"{item}, part {part.label or number}"):
            y_down = False if part.on_map else record.y_down
            shape = Shape(part.points, closed=closed, meta=meta, y_down=y_down)
            guessed_open = closed is None and not shape.closed
            harvest.found.append(Found(shape, file, record.id, part.label, guessed_open))


def _sizes(parts: Sequence[Part]) -> list[float]:
    """Areas, or lengths if all are open curves."""
    outlines = [as_points(part.points) for part in parts]
    if all(part.closed is False for part in parts):
        return [float(steps(points).sum()) for points in outlines]
    return [abs(signed_area(points)) for points in outlines]


def _cause(error: Exception) -> str:
    if isinstance(error, ShapeError):
        return str(error).removeprefix("shape: ")  # how a Shape without an id names itself
    if isinstance(error, MemoryError):
        return "it is larger than memory"
    if isinstance(error, OSError) and error.strerror:
        return f"it cannot be read ({error.strerror})"
    if isinstance(error, KeyError):
        return f"it is damaged: {error} is missing"
    return f"it is damaged ({' '.join(str(error).split())[:200] or type(error).__name__})"
