"""How often p-values call strangers, and relatives, significant."""

import numpy as np
from _data import OUTLINE_SETS, labelled

import shapeseek as ss


def calibration(
    name: str, method: str, queries: int | list[ss.Shape] | None = None
) -> tuple[float, float, float]:
    """Percentages through `Index.search`: strangers under 0.05 and 0.01, relatives under 0.01.

    The queries are the first so many shapes of the set, or damaged ones with their sources' ids.
    """
    shapes, labels = labelled(name)
    index, label = ss.Index(shapes), {s.id: one for s, one in zip(shapes, labels, strict=True)}
    strangers, relatives = [], []
    for query in queries if isinstance(queries, list) else shapes[:queries]:
        for found in index.search(query, k=len(shapes), method=method):
            if found.id != query.id:
                (relatives if label[found.id] == label[query.id] else strangers).append(
                    found.p_value
                )
    below = [np.less(strangers, 0.05), np.less(strangers, 0.01), np.less(relatives, 0.01)]
    return tuple(100 * flags.mean() for flags in below)


def report(method: str, queries: int | None = None, extra: tuple[str, ...] = ()) -> None:
    print(f"\nCalibration of {method}, % of pairs")
    print(f"{'':10} strangers p<0.05  strangers p<0.01  relatives p<0.01")
    for name in ("mpeg7", "kimia99", "kimia216", *OUTLINE_SETS, *extra):
        print(
            f"{name:10}"
            + "".join(f"{share:17.2f} " for share in calibration(name, method, queries))
        )
