"""Dividing the rows of a table among its shapes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._errors import ShapeError
from .. import _globe
from .._record import Options, Part, Record
from .._rings import comes_back, steps
from .._spreadsheet import unguard
from .._text import quoted
from ._columns import Frame, key_for, role

Codes = NDArray[np.integer[Any]]

# A step this many times the usual one is a jump to another outline.
JUMP = 3.0
# Runs of rows that are looked at to tell whether a column divides outlines.
PROBED_RUNS = 50

_TRUTH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False, "": None}


@dataclass(frozen=True)
class Column:
    """A column other than x and y, with each of its values held once."""

    name: str
    codes: Codes  # for each row, the place of its value
    values: list[Any]  # the first is "", so an empty cell has the code 0

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """Each row's value as a number, or NaN."""
        return np.array(list(map(_number, self.values)))[self.codes]

    def at(self, rows: Codes) -> list[Any]:
        """The values in some rows."""
        values = map(self.values.__getitem__, self.codes[rows].tolist())
        return [unguard(value) if isinstance(value, str) else value for value in values]


class Table(NamedTuple):
    """Points, with the other columns of their rows."""

    points: NDArray[np.float64]  # not finite where a cell is not a number
    cells: Callable[[int], list[str]]  # a row's x and y as they were given
    others: Sequence[Column]
    places: NDArray[Any]  # the number of each row, for messages
    unit: str  # "line" or "row"
    frame: Frame

    def fault(self, row: int, cause: str) -> ShapeError:
        """An error at one row."""
        return ShapeError(f"{self.unit} {self.places[row]}: {cause}")


def records(table: Table, options: Options) -> Iterator[Record]:
    """One record for each id, in the order of their first rows."""
    if not len(table.points):
        raise ShapeError("there are no points")
    keys = _keys(table, options.id_column)
    order, starts = _groups([key.codes for key in keys], len(table.points))
    firsts = order[starts]
    labels = {key.name: key.at(firsts) for key in keys}
    others = [
        (column, _is_steady(column.codes[order], starts).tolist(), column.at(firsts))
        for column in table.others
        if column.name not in labels
    ]
    lonlat = table.frame == "globe" if options.lonlat is None else options.lonlat
    parts = partial(_parts, table, bool(np.isfinite(table.points).all()), lonlat)
    places = table.places[firsts].tolist()
    for i, (start, end) in enumerate(pairwise([*starts.tolist(), len(order)])):
        fixed, varying = {}, []
        for column, is_steady, values in others:
            if not is_steady[i]:
                varying.append(column)
            elif column.name and values[i] != "":
                fixed[column.name] = values[i]
        closed = y_down = None
        if fixed:
            closed, y_down = _pop_truth(fixed, "closed"), _pop_truth(fixed, "y_down")
        if len(labels) > 1:
            fixed |= {name: values[i] for name, values in labels.items()}
        id = "/".join([str(values[i]) for values in labels.values()])
        yield Record(
            partial(parts, order[start:end], varying, closed),
            id or None,
            fixed and {key_for(name): value for name, value in fixed.items()},
            table.frame == "image" or y_down,
            f"id {quoted(id)} (from {table.unit} {places[i]})" if id else None,
        )


def _parts(
    table: Table,
    all_finite: bool,
    lonlat: bool,
    rows: Codes,
    varying: Sequence[Column],
    closed: bool | None,
) -> list[Part]:
    if not all_finite and not (finite := np.isfinite(table.points[rows])).all():
        place, axis = np.argwhere(~finite)[0]
        cell = table.cells(rows[place])[axis]
        cause = f"{quoted(cell)} is not a number" if cell else f"{'xy'[axis]} is empty"
        raise table.fault(rows[place], cause)
    parts = []
    for piece in _pieces(table, rows, varying) if varying else [rows]:
        points = table.points.take(piece, axis=0)
        parts.append(Part(_globe.project(points) if lonlat else points, closed, on_map=lonlat))
    return parts


def _pieces(table: Table, rows: Codes, varying: Sequence[Column]) -> list[Codes]:
    """The rows of each part of a record, in order."""
    if any(column.name.lower() == "z" for column in varying):
        raise table.fault(rows[0], "it has a third coordinate, z; keep only x and y")
    pieces = [rows]
    if dividers := [column.codes[rows] for column in varying if role(column.name) == "piece"]:
        order, starts = _groups(dividers, len(rows))
        pieces = np.split(rows[order], starts[1:])
    counter = next((column for column in varying if role(column.name) == "point"), None)
    return [_in_order(table, piece, counter) for piece in pieces] if counter else pieces


def _in_order(table: Table, rows: Codes, counter: Column) -> Codes:
    """The rows by the column that numbers their points, in case the sheet has been sorted."""
    numbers = counter.numbers[rows]
    if (numbers[1:] > numbers[:-1]).all() or np.isnan(numbers).any():
        return rows
    order = np.argsort(numbers, kind="stable")
    repeats = np.flatnonzero(np.diff(numbers[order]) == 0)
    if len(repeats) > 1:  # one is the first point again at the end
        raise table.fault(
            rows[order[repeats[0] + 1]],
            "the numbering of the points starts again; say what tells shapes apart with id_column=",
        )
    return rows if len(repeats) else rows[order]


def _keys(table: Table, wanted: str | Sequence[str] | None) -> list[Column]:
    """The columns that together tell the shapes apart."""
    if wanted is not None:
        columns = {column.name.casefold(): column for column in table.others}
        names = [wanted] if isinstance(wanted, str) else wanted
        if missing := [name for name in names if name.casefold() not in columns]:
            raise ShapeError(f"it has no column {missing[0]!r}")
        return [_filled(table, columns[name.casefold()]) for name in names]

    count = len(table.points)
    named = [column for column in table.others if role(column.name) == "thing"]
    named.sort(key=lambda column: ("id" not in column.name.lower(), column.name.lower() != "id"))
    unnamed = [column for column in table.others if role(column.name) is None and column.name]
    keys: list[Column] = []
    codes: Codes = np.zeros(count, np.intp)
    for column in (*named, *unnamed):
        is_named, given = role(column.name) is not None, np.count_nonzero(column.codes)
        if 2 * len(_run_starts(column.codes)) > count and not (is_named and 2 * given <= count):
            continue  # it changes from point to point
        if is_named:
            if not given or (keys and _is_steady(column.codes, _run_starts(codes)).all()):
                continue
            column = _filled(table, column)
        finer = _codes([codes, column.codes], count)
        divides = finer.max() > codes.max()
        if (is_named and (divides or not keys)) or (
            divides and _divides_outlines(table, finer, codes)
        ):
            alone = _distinct(column) == finer.max() + 1
            keys, codes = [*([] if alone else keys), column], finer
    if not keys:  # the shapes' rows may be interleaved
        keys = [key for key in named if 3 * _distinct(key) <= count and key.codes.any()][:1]
    return keys


def _distinct(column: Column) -> int:
    """How many values a column has, an empty cell being one."""
    return len(column.values) - bool(column.codes.all())


def _filled(table: Table, column: Column) -> Column:
    """The id on every row, where merged cells have left it on each shape's first row only."""
    if column.codes.all():
        return column
    given = np.flatnonzero(column.codes)
    if not len(given) or given[0] or len(column.values) - 1 < len(given):
        raise table.fault(int(column.codes.argmin()), f"its {column.name} is empty")
    lengths = np.diff(given, append=len(column.codes))
    return replace(column, codes=np.repeat(column.codes[given], lengths))


def _divides_outlines(table: Table, finer: Codes, coarser: Codes) -> bool:
    """Whether a column with no telling name separates outlines, or only stretches of one."""
    starts = _run_starts(finer)
    if len(starts) > finer.max() + 1:
        return False  # its values come and go
    runs = np.split(table.points, starts[1 : PROBED_RUNS + 2])
    votes = [
        len(before) > 2
        and (
            comes_back(before)
            or np.hypot(*(after[0] - before[-1])) > JUMP * np.median(steps(before))
        )
        for before, after, start in zip(runs, runs[1:], starts[1:], strict=False)
        if coarser[start] == coarser[start - 1]
    ]
    return 2 * sum(votes) > len(votes)


def _groups(columns: Sequence[Codes], count: int) -> tuple[Codes, Codes]:
    """The rows with those that agree in every column together, and where each group starts."""
    if not columns:
        return np.arange(count), np.zeros(1, np.intp)
    codes = _codes(columns, count)
    order = np.argsort(codes, kind="stable")
    return order, _run_starts(codes[order])


def _codes(columns: Sequence[Codes], count: int) -> Codes:
    """A number for each row: the same for rows that agree in every column, from 0 as first met."""
    starts = _run_starts(*columns)
    seen: dict[object, int] = {}
    heads = zip(*(column[starts].tolist() for column in columns), strict=True)
    return np.repeat(
        [seen.setdefault(head, len(seen)) for head in heads], np.diff(starts, append=count)
    )


def _run_starts(*columns: Codes) -> Codes:
    """The first row, and each one in which a column changes."""
    changes = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return np.concatenate([[0], np.flatnonzero(changes) + 1])


def _is_steady(column: Codes, starts: Codes) -> NDArray[np.bool_]:
    """For each run of rows, whether the column has one value in it."""
    changes = np.concatenate([[False], column[1:] != column[:-1]])
    changes[starts] = False
    return np.asarray(~np.logical_or.reduceat(changes, starts))


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return np.nan


def _pop_truth(fixed: dict[str, Any], name: str) -> bool | None:
    for key, value in fixed.items():
        if key.lower() == name and str(value).lower() in _TRUTH:
            del fixed[key]
            return _TRUTH[str(value).lower()]
    return None
