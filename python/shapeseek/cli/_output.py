"""Results as a table, JSON or CSV, on stdout or in a file."""

from __future__ import annotations

import csv
import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, TextIO

from typer import Option

import shapeseek as ss

from .._words import evidence, printable
from ._messages import note

# How a column of a table shows its numbers. CSV and JSON keep every digit.
_STYLES = {
    "p_value": ".1e",
    "e_value": ".1e",
    "angle": "z.1f",
    "scale": "#.3g",
    "query_coverage": ".0%",
    "coverage": ".0%",
}

# A table shows coverage if some match has less than this.
WHOLE = 0.95

Format = Literal["table", "json", "csv"]
_BY_SUFFIX: dict[str, Format] = {".json": "json", ".csv": "csv", ".txt": "table"}


@dataclass
class Output:
    """Where results go, and in what form."""

    format: Annotated[
        Format | None,
        Option(help="The form of the results.  [default: table, or as the output file is named]"),
    ] = None
    file: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write the results here, not to stdout."),
    ] = None

    # The other kinds of file that the command can write.
    also: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        if self.file == Path("-"):
            self.file = None
        self.suffix = self.file.suffix.lower() if self.file else ""
        self.chosen = self.format is not None
        known = (*_BY_SUFFIX, *self.also)
        if self.suffix and self.suffix not in known and not self.chosen:
            raise ss.ShapeError(
                f"{self.file}: end its name in {', '.join(known)}, or give --format"
            )
        self.format = self.format or _BY_SUFFIX.get(self.suffix, "table")

    def matches(self, matches: Sequence[ss.Match], html: Path | None = None) -> None:
        """Write matches: every field as JSON, each single value as CSV, the gist as a table."""
        if not matches:
            note("there are no matches")
        if html is not None:  # first, since a reader of stdout may leave early
            ss.report.save_page(matches, html)
        if self.file is not None and self.suffix == ".html":
            ss.report.save_page(matches, self.file)
        elif self.format == "json":
            self.records([match.to_dict() for match in matches])
        elif self.format == "csv":
            self.records([match._row() for match in matches])
        else:
            self.records(_gist(matches))

    def records(self, records: Sequence[Mapping[str, Any]]) -> None:
        """Write a row, or a JSON object, for each record."""
        if self.format == "json":
            self.json(records)
        elif records or self.file:
            header = list(dict.fromkeys(key for record in records for key in record))
            self.rows(header, ([record.get(key) for key in header] for record in records))

    def json(self, value: object) -> None:
        """Write one JSON value; a list gets a line for each item."""
        from ..io._write import _plain

        with self.stream() as stream:
            if isinstance(value, list):
                items = (json.dumps(_plain(item)) for item in value)
                stream.write("[" + ",".join(f"\n  {item}" for item in items) + "\n]\n")
            else:
                stream.write(json.dumps(_plain(value)) + "\n")

    def rows(
        self,
        header: Sequence[str],
        rows: Iterable[Sequence[Any]],
        styles: Mapping[str, str] = _STYLES,
    ) -> None:
        """Write rows as CSV, or as a table whose numbers have the `styles` of their columns."""
        with self.stream() as stream:
            if self.format == "csv":
                _write_csv(chain([header], rows), stream)
            else:
                stream.writelines(_table(header, list(rows), styles))

    @contextmanager
    def stream(self) -> Iterator[TextIO]:
        """Stdout, or a file that appears whole or not at all."""
        if self.file is None:
            yield sys.stdout
        else:
            from ..io._atomic import atomic_write

            with atomic_write(self.file) as stream:
                yield stream


class MatchOutput(Output):
    """For a command whose results are matches, which can also be a page."""

    also = (".html",)


def _gist(matches: Sequence[ss.Match]) -> list[dict[str, Any]]:
    """The rows of a table, without the columns that would say nothing."""
    rows = [match._row() | {"evidence": evidence(match)} for match in matches]
    partial = any(min(match.coverage) < WHOLE for match in matches)
    columns = [
        *["query_id"] * (len({match.query_id for match in matches}) > 1),
        *("id", "score"),
        *["rerank_score"] * any(match.rerank_score is not None for match in matches),
        *("p_value", "e_value", "evidence", "background"),
        *["query_coverage", "coverage"] * partial,
        *("angle", "scale", "mirrored"),
    ]
    return [{column: row[column] for column in columns} for row in rows]


def _write_csv(rows: Iterable[Sequence[Any]], stream: TextIO) -> None:
    from ..io._spreadsheet import guard

    text = printable if stream.isatty() else str
    # Quoted, since a spreadsheet that splits at semicolons could find a formula inside a cell.
    writer = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    as_is = int | float | None
    for row in rows:
        writer.writerow(v if isinstance(v, as_is) else guard(text(v)) for v in row)


def _table(
    header: Sequence[str], rows: Sequence[Sequence[Any]], styles: Mapping[str, str]
) -> Iterator[str]:
    """Aligned lines. Nothing is wrapped or cut, since an id is there to be copied."""
    from rich.cells import cell_len

    columns = []
    for at, name in enumerate(header):
        values = [row[at] for row in rows]
        cells = [
            printable(name),
            *(_table_cell(value, styles.get(name, ".3f")) for value in values),
        ]
        width = max(map(cell_len, cells))
        numeric = any(type(value) in (int, float) for value in values)
        padded = ((cell, " " * (width - cell_len(cell))) for cell in cells)
        columns.append([gap + cell if numeric else cell + gap for cell, gap in padded])
    return ("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


def _table_cell(value: Any, style: str) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return format(value, style)
    return "" if value is None else printable(value)
