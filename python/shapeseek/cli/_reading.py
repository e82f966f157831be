"""The options of `read`, and the account that a command gives of what it read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

import shapeseek as ss

from .._words import counted
from ._messages import at_terminal, note, some


@dataclass
class Reading:
    """How files become shapes."""

    closed: Annotated[
        bool | None,
        Option(
            "--closed/--open",
            help="Whether outlines are closed.  [default: by the format, or the gap at the ends]",
        ),
    ] = None
    objects: Annotated[
        Literal["largest", "all", "labels"],
        Option(help="What to take from an image or record with several parts."),
    ] = "largest"
    errors: Annotated[
        Literal["raise", "skip"], Option(help="Stop at a damaged file, or report it and go on.")
    ] = "raise"
    backdrop: Annotated[
        str | None,
        Option(
            metavar="COLOUR",
            help="What is not object in an image: dark, light, a pixel value, or R,G,B.",
        ),
    ] = None
    axes: Annotated[
        Literal["xy", "yx"], Option(help="yx if tables without a header hold row, column.")
    ] = "xy"
    columns: Annotated[
        tuple[str, str] | None, Option(metavar="X Y", help="The names of a table's coordinates.")
    ] = None
    id_column: Annotated[
        list[str] | None, Option(metavar="NAME", help="A column that tells a table's shapes apart.")
    ] = None
    decimal: Annotated[Literal[".", ","] | None, Option(help="A table's decimal mark.")] = None
    image_size: Annotated[
        tuple[int, int] | None,
        Option(metavar="WIDTH HEIGHT", help="For YOLO labels without their images."),
    ] = None
    lonlat: Annotated[
        bool | None, Option(help="Whether coordinates are longitude and latitude.")
    ] = None

    _outputs: list[Path] = field(default_factory=list, init=False)

    def protect(self, *outputs: Path | None) -> None:
        """Name the files that the command will write, before it reads: none may be an input."""
        from ..io._atomic import check_target

        for path in filter(None, outputs):
            check_target(path)
            if any(path.resolve() == other.resolve() for other in self._outputs):
                raise ss.ShapeError(f"{path}: two outputs cannot go to one file")
            self._outputs.append(path)

    def note_inputs(self, inputs: Iterable[str | os.PathLike[str]]) -> None:
        """Refuse to go on if an output would replace one of `inputs`, under any name."""
        from ..io._atomic import check_target

        # A page from an earlier run may lie in a folder of shapes, and is never read.
        read = [Path(file) for file in inputs if Path(file).suffix != ".html"]
        for path in self._outputs:
            check_target(path, inputs=read)

    def saved(self, folder: str) -> ss.Index:
        """Open an index, whose files are then inputs."""
        index = ss.Index.open(folder)
        self.note_inputs(index.path.iterdir() if index.path else ())
        return index

    def shapes(
        self, sources: str | Sequence[str], *, threads: int | None = None, **overrides: Any
    ) -> ss.io.Shapes:
        """Read files, folders, globs or a saved index, and note what was passed over or guessed."""
        from .._progress import reporter

        paths = [sources] if isinstance(sources, str) else list(sources)
        if len(paths) == 1 and is_saved(paths[0]):
            return ss.io.Shapes(self.saved(paths[0]))
        options = {item.name: getattr(self, item.name) for item in fields(self) if item.init}
        options |= {name: value for name, value in overrides.items() if value is not None}
        options["backdrop"] = _colour(self.backdrop)
        source = paths[0] if len(paths) == 1 else paths
        with reporter(at_terminal(), "reading") as report:
            shapes = ss.read(source, threads=threads, progress=report, **options)
        self.note_inputs(shapes.files)
        if not shapes:
            raise ss.ShapeError(f"no outline could be read: {some(shapes.skipped or paths)}")
        if passed := shapes.passed_over:
            note(f"passed over {counted(len(passed), 'item')}: {some(passed)}")
        if guessed := [shape.id for shape in shapes.guessed_open]:
            note(
                f"read {counted(len(guessed), 'outline')} as open, since the ends lie far apart"
                f" (--closed joins them): {some(guessed)}"
            )
        return shapes


def is_saved(path: str) -> bool:
    """Whether `path` is an index. The index's code is loaded only to judge a folder."""
    if not os.path.isdir(os.path.expanduser(path)):  # noqa: PTH111, PTH112  (Path's own can raise)
        return False
    from ..index import is_index

    return is_index(path)


def choose(shapes: Sequence[ss.Shape], id: str | None, source: str, flag: str) -> ss.Shape:
    """The shape with this id or, without an id, the only shape."""
    chosen = [shape for shape in shapes if id in (None, shape.id)]
    if len(chosen) == 1:
        return chosen[0]
    problem = f"it holds {len(shapes):,} shapes" if id is None else f"it has no shape {id!r}"
    ids = some([shape.id for shape in shapes])
    raise ss.ShapeError(f"{source}: {problem}; choose with {flag} among {ids}")


def _colour(text: str | None) -> str | float | list[float] | None:
    """A pixel value or a colour, if `text` is numbers; otherwise the text, for `read` to judge."""
    if text is None or not re.fullmatch(r"-?\d+(\.\d+)?(, *\d+(\.\d+)?)*", text):
        return text
    values = [float(value) for value in text.split(",")]
    return values[0] if len(values) == 1 else values
