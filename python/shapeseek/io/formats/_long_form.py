"""Dividing the rows of a table among its shapes."""

from collections.abc import Iterator, Sequence
from functools import partial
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

Column = NDArray[Any]
Codes = NDArray[np.intp]

# A step this many times the usual one is a jump to another outline.
JUMP = 3.0
# Runs of rows that are looked at to tell whether a column divides outlines.
PROBED_RUNS = 50

_TRUTH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False, "": None}


class Table(NamedTuple):
    """Points, with the other columns of their rows."""

    points: NDArray[np.float64]  # NaN where a cell is not a number
    cells: Column  # x and y as they were given
    others: Sequence[tuple[str, Column]]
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
    order, starts = _groups([column for _, column in keys], len(table.points))
    names = {name for name, _ in keys}
    others = [(name, column) for name, column in table.others if name not in names]
    steady = [_is_steady(column[order], starts) for _, column in others]

    lonlat = table.frame == "globe" if options.lonlat is None else options.lonlat
    for i, rows in enumerate(np.split(order, starts[1:])):
        fixed, varying = {}, []
        for (name, column), flags in zip(others, steady, strict=True):
            if not flags[i]:
                varying.append((name, column))
            elif name and (value := _value(column[rows[0]])) != "":
                fixed[name] = value
        closed, y_down = _pop_truth(fixed, "closed"), _pop_truth(fixed, "y_down")
        labels = {name: _value(column[rows[0]]) for name, column in keys}
        id = "/".join(map(str, labels.values()))
        meta = fixed | labels if len(keys) > 1 else fixed
        yield Record(
            partial(_parts, table, rows, varying, closed, lonlat),
            id=id or None,
            meta={key_for(name): value for name, value in meta.items()},
            y_down=table.frame == "image" or y_down,
            where=f"id {quoted(id)} (from {table.unit} {table.places[rows[0]]})" if id else None,
        )


def _parts(
    table: Table,
    rows: Codes,
    varying: Sequence[tuple[str, Column]],
    closed: bool | None,
    lonlat: bool,
) -> list[Part]:
    finite = np.isfinite(table.points[rows])
    if not finite.all():
        place, axis = np.argwhere(~finite)[0]
        row = rows[place]
        cell = str(table.cells[row, axis])
        raise table.fault(
            row, f"{quoted(cell)} is not a number" if cell else f"{'xy'[axis]} is empty"
        )
    if any(name.lower() == "z" for name, _ in varying):
        raise table.fault(rows[0], "it has a third coordinate, z; keep only x and y")
    dividers = [column[rows] for name, column in varying if role(name) == "piece"]
    counters = [column for name, column in varying if role(name) == "point"]
    pieces = [rows]
    if dividers:
        order, starts = _groups(dividers, len(rows))
        pieces = np.split(rows[order], starts[1:])
    parts = []
    for piece in pieces:
        points = table.points[_in_order(table, piece, counters[0]) if counters else piece]
        parts.append(Part(_globe.project(points) if lonlat else points, closed, on_map=lonlat))
    return parts


def _in_order(table: Table, rows: Codes, counter: Column) -> Codes:
    """The rows by the column that numbers their points, in case the sheet has been sorted."""
    try:
        numbers = counter[rows].astype(np.float64)
    except ValueError:
        return rows
    order = np.argsort(numbers, kind="stable")
    repeats = np.flatnonzero(np.diff(numbers[order]) == 0)
    if len(repeats) > 1:  # one is the first point again at the end
        raise table.fault(
            rows[order[repeats[0] + 1]],
            "the numbering of the points starts again; say what tells shapes apart with id_column=",
        )
    return rows if len(repeats) else rows[order]


def _keys(table: Table, wanted: str | Sequence[str] | None) -> list[tuple[str, Column]]:
    """The columns that together tell the shapes apart."""
    if wanted is not None:
        columns = {name.casefold(): (name, column) for name, column in table.others}
        names = [wanted] if isinstance(wanted, str) else wanted
        if missing := [name for name in names if name.casefold() not in columns]:
            raise ShapeError(f"it has no column {missing[0]!r}")
        return [_filled(table, *columns[name.casefold()]) for name in names]

    count = len(table.points)
    named = [key for key in table.others if role(key[0]) == "thing"]
    named.sort(key=lambda key: ("id" not in key[0].lower(), key[0].lower() != "id"))
    unnamed = [key for key in table.others if role(key[0]) is None and key[0]]
    keys: list[tuple[str, Column]] = []
    codes = np.zeros(count, np.intp)
    for name, column in (*named, *unnamed):
        starts = _run_starts(column)
        if 2 * len(starts) > count and not (role(name) and _is_sparse(column)):
            continue  # it changes from point to point
        if role(name):
            if not (column != "").any() or (keys and _is_steady(column, _run_starts(codes)).all()):
                continue
            name, column = _filled(table, name, column)
        finer = _codes([codes, column], count)
        divides = finer.max() > codes.max()
        if (role(name) and (divides or not keys)) or (
            divides and _divides_outlines(table, finer, codes)
        ):
            alone = _codes([column], count).max() == finer.max()
            keys, codes = [*([] if alone else keys), (name, column)], finer
    if not keys:  # the shapes' rows may be interleaved
        keys = [
            key
            for key in named
            if 3 * (_codes([key[1]], count).max() + 1) <= count and (key[1] != "").any()
        ][:1]
    return keys


def _is_sparse(column: Column) -> bool:
    return bool(2 * np.count_nonzero(column == "") >= len(column))


def _filled(table: Table, name: str, column: Column) -> tuple[str, Column]:
    """The id on every row, where merged cells have left it on each shape's first row only."""
    given = np.flatnonzero(column != "")
    if len(given) == len(column):
        return name, column
    if not len(given) or given[0] or len(set(column[given].tolist())) < len(given):
        raise table.fault(int((column == "").argmax()), f"its {name} is empty")
    return name, np.repeat(column[given], np.diff(given, append=len(column)))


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


def _groups(columns: Sequence[Column], count: int) -> tuple[Codes, Codes]:
    """The rows with those that agree in every column together, and where each group starts."""
    codes = _codes(columns, count)
    order = np.argsort(codes, kind="stable")
    return order, _run_starts(codes[order])


def _codes(columns: Sequence[Column], count: int) -> Codes:
    """A number for each row: the same for rows that agree in every column, from 0 as first met."""
    if not columns:
        return np.zeros(count, np.intp)
    starts = np.unique(np.concatenate([_run_starts(column) for column in columns]))
    seen: dict[object, int] = {}
    heads = zip(*(column[starts].tolist() for column in columns), strict=True)
    return np.repeat(
        [seen.setdefault(head, len(seen)) for head in heads], np.diff(starts, append=count)
    )


def _run_starts(column: Column) -> Codes:
    return np.concatenate([[0], np.flatnonzero(column[1:] != column[:-1]) + 1])


def _is_steady(column: Column, starts: Codes) -> NDArray[np.bool_]:
    """For each run of rows, whether the column has one value in it."""
    changes = np.concatenate([[False], column[1:] != column[:-1]])
    changes[starts] = False
    return np.asarray(~np.logical_or.reduceat(changes, starts))


def _value(cell: Any) -> Any:
    if isinstance(cell, str):
        return unguard(cell)
    return cell.item() if isinstance(cell, np.generic) else cell


def _pop_truth(fixed: dict[str, Any], name: str) -> bool | None:
    for key, value in fixed.items():
        if key.lower() == name and str(value).lower() in _TRUTH:
            del fixed[key]
            return _TRUTH[str(value).lower()]
    return None
