"""Turning the records of one source into shapes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from .._errors import ShapeError
from .._shape import Shape
from ._ids import Origin
from ._record import COMPARABLE, Aside, NoOutlines, Options, Part, Record
from ._rings import as_points, signed_area, steps
from ._shapes import Omission


@dataclass(slots=True)
class Harvest:
    """Everything that one source gave. The ids of its shapes are not settled yet."""

    shapes: list[Shape] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)  # one for each shape
    guessed_open: list[Shape] = field(default_factory=list)
    passed_over: list[Omission] = field(default_factory=list)
    skipped: list[Omission] = field(default_factory=list)
    doubts: list[Omission] = field(default_factory=list)
    images: set[str] = field(default_factory=set)  # the pictures that it annotates

    def note(self, item: str, error: Exception) -> None:
        """List a fault in `item`. Decoders raise every kind there is on a damaged file."""
        if isinstance(error, ImportError | Warning):
            raise error
        if isinstance(error, NoOutlines):
            self.passed_over.append(Omission(item, str(error)))
        else:
            self.skipped.append(Omission(item, _cause(error)))


@np.errstate(all="ignore")  # overflow and NaN are reported by Shape, with the item's name
def gather(
    records: Callable[[], Iterable[Record]], name: str, file: str | None, options: Options
) -> Harvest:
    """Read one source. Faults are listed, not raised: `name` stands for the source in them."""
    harvest = Harvest()
    try:
        for record in records():
            if record.image:
                harvest.images.add(record.image)
            item = name if record.where is None else f"{name}, {record.where}"
            try:
                _add(harvest, record, item, file, options)
            except Exception as error:
                harvest.note(item, error)
    except Exception as error:
        harvest.note(name, error)
    if not (harvest.shapes or harvest.skipped or harvest.passed_over):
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
    if options.objects == "largest" and len(parts) > 1:
        sizes = _sizes(parts)
        largest = int(np.argmax(sizes))  # NaN counts as largest, so that it is reported
        if sorted(sizes)[-2] >= COMPARABLE * sizes[largest]:
            doubt = 'the largest of several objects was taken; objects="all" gives each'
            harvest.doubts.append(Omission(item, doubt))
        parts = [parts[largest]]

    for number, part in enumerate(parts, 1):
        if part.doubt and (item, part.doubt) not in harvest.doubts[-1:]:
            harvest.doubts.append(Omission(item, part.doubt))
        closed = part.closed if options.closed is None else options.closed
        meta = {**record.meta, **part.meta} if part.meta else record.meta or None
        y_down = False if part.on_map else record.y_down
        try:
            shape = Shape(part.points, closed=closed, meta=meta, y_down=y_down)
        except ShapeError as error:
            harvest.note(item if len(parts) == 1 else f"{item}, part {part.label or number}", error)
        else:
            harvest.shapes.append(shape)
            harvest.origins.append(Origin(file, record.id, part.label))
            if closed is None and not shape.closed:
                harvest.guessed_open.append(shape)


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
