"""The terms on which `read` and the formats talk: options go in, records come out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from .._arguments import choice, flag
from .._errors import ShapeError

Objects: TypeAlias = Literal["largest", "all", "labels"]
Backdrop: TypeAlias = str | float | Sequence[float]

# An object left out is worth a warning from this share of the largest one's size. Lower is noisier.
COMPARABLE = 0.25


class NoOutlines(ShapeError):
    """A sound file or record that holds something other than outlines."""


class BadLine(ShapeError):
    """Damage at a known line of a text file."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


@dataclass(frozen=True)
class Options:
    """The options of `read` that a format may consult. They are explained there."""

    objects: Objects = "largest"
    closed: bool | None = None
    axes: Literal["xy", "yx"] = "xy"
    backdrop: Backdrop | None = None
    image_size: tuple[int, int] | None = None
    lonlat: bool | None = None
    columns: tuple[str, str] | None = None
    id_column: str | Sequence[str] | None = None
    decimal: Literal[".", ","] | None = None

    def __post_init__(self) -> None:
        choice("objects", self.objects, ("largest", "all", "labels"))
        choice("axes", self.axes, ("xy", "yx"))
        if self.closed is not None:
            flag("closed", self.closed)
        if self.decimal not in (None, ".", ","):
            raise ShapeError(f'decimal must be "." or ",", not {self.decimal!r}')
        for name, pair in (("image_size", self.image_size), ("columns", self.columns)):
            if pair is not None and (not isinstance(pair, tuple | list) or len(pair) != 2):
                raise ShapeError(f"{name} must be a pair, not {pair!r}")


class Part(NamedTuple):
    """One outline within a record, not yet checked."""

    points: ArrayLike
    closed: bool | None  # None where the format does not say
    label: str | None = None  # its value in a label image
    meta: Mapping[str, Any] | None = None  # added to the record's
    doubt: str | None = None  # a guess that the user should hear of
    on_map: bool = False  # projected from degrees, so y is up whatever the record says


class Aside(NamedTuple):
    """Something in a record that is not an outline, to be listed as passed over."""

    what: str


class Record(NamedTuple):
    """A feature, an annotation, an ROI, a curve, an id in a table, or a whole picture.

    `parts` is a function so that one damaged record can be skipped without losing its file.
    """

    parts: Callable[[], Sequence[Part | Aside]]
    id: str | None = None
    meta: Mapping[str, Any] = MappingProxyType({})
    y_down: bool | None = None
    where: str | None = None  # its place in the file, for messages
    image: str | None = None  # the name of the picture that it annotates


def failing(error: Exception, where: str | None = None) -> Record:
    """A record that is already known to give no shape."""

    def parts() -> list[Part]:
        raise error

    return Record(parts, where=where)
