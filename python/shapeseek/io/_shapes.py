"""What `read` returns: the shapes, and an account of what gave none."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from .._shape import Shape

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Omission(NamedTuple):
    """A file or record that gave no shape, and why."""

    item: str
    reason: str

    def __str__(self) -> str:
        return f"{self.item}: {self.reason}"


class Shapes(list[Shape]):
    """A list of `Shape` that also tells how it was read.

    Attributes
    ----------
    passed_over
        Hidden files, and the files and records that hold no outline.
    skipped
        Damaged files and records, under ``errors="skip"``.
    guessed_open
        The shapes that were taken as open because their ends lie far apart.
    files
        The paths of the files that were found, whether or not they gave a shape.
    """

    def __init__(self, shapes: Iterable[Shape] = ()) -> None:
        super().__init__(shapes)
        self.passed_over: list[Omission] = []
        self.skipped: list[Omission] = []
        self.guessed_open: list[Shape] = []
        self.files: list[str] = []

    def plot(self, *, columns: int | None = None, ax: "Axes | None" = None) -> "Axes":
        """Draw a contact sheet, as `shapeseek.report.contact_sheet` does."""
        from ..report import contact_sheet

        return contact_sheet(self, columns=columns, ax=ax)

    def _repr_html_(self) -> str:
        from ..report._page import notebook_shapes

        return notebook_shapes(self, repr(self))

    def __repr__(self) -> str:
        counts = {"passed over": len(self.passed_over), "skipped": len(self.skipped)}
        rest = "".join(f", {count} {what}" for what, count in counts.items() if count)
        return f"<Shapes: {len(self)} read{rest}>"
