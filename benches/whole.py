"""Accuracy and calibration of `whole` and of the signature."""

import _calibration
import _sections
import numpy as np
from _data import OUTLINE_SETS, labelled

import shapeseek as ss
from shapeseek.methods import Whole

SETS = ("mpeg7", "kimia99", "kimia216", *OUTLINE_SETS)


def figure(name: str, similarity: np.ndarray) -> str:
    """Bullseye for MPEG-7, the sum of hits by rank for Kimia, and 1-NN for the rest."""
    found = ss.evaluate(similarity, labelled(name)[1])
    if name.startswith("kimia"):
        return str(sum(found.hits))
    return f"{100 * (found.bullseye if name == 'mpeg7' else found.nearest_neighbour):.2f}"


def table(rows: dict, sets: tuple[str, ...] = SETS) -> None:
    print(f"\n{'':22}" + "".join(f"{name:>10}" for name in sets))
    for title, similarity in rows.items():
        figures = (figure(name, similarity(labelled(name)[0])) for name in sets)
        print(f"{title:22}" + "".join(f"{one:>10}" for one in figures), flush=True)


def by_signature(shapes: list[ss.Shape]) -> np.ndarray:
    signatures = ss.embed(shapes)
    return 1 - np.sqrt((2 - 2 * signatures @ signatures.T).clip(0)) / 2


def scored_by(method: object):
    return lambda shapes: ss.pairwise(shapes, method=method)


def accuracy() -> None:
    diffused = {"whole + diffusion": lambda shapes: ss.pairwise(shapes, rerank="diffusion")}
    table({"whole": ss.pairwise, **diffused, "signature": by_signature})


def views() -> None:
    every = Whole().views
    without = {f"without {view}": Whole(views=tuple(set(every) - {view})) for view in every}
    rows = {
        "plain alone": Whole(views=("plain",), margin=False),
        **without,
        "without margin": Whole(margin=False),
    }
    table({title: scored_by(method) for title, method in rows.items()})


def rivals() -> None:
    table({name: scored_by(name) for name in ss.methods.NAMES[1:]}, OUTLINE_SETS[:3])


def search() -> None:
    """Re-ranking inside a search, for queries that are not in the index."""
    shapes, labels = labelled("mpeg7")
    index, label = ss.Index(shapes[70:]), {s.id: one for s, one in zip(shapes, labels, strict=True)}
    relatives = sum((labels[70:] == one).sum() for one in labels[:70])
    print("\nMPEG-7, 70 queries left out of the index: % of their class in the best 40")
    for rerank in (None, "meta", "transduction", "diffusion"):
        found = [hit for query in shapes[:70] for hit in index.search(query, 40, rerank=rerank)]
        right = sum(label[hit.id] == label[hit.query_id] for hit in found)
        print(f"{rerank or 'plain':14}{100 * right / relatives:.1f}")


def calibration() -> None:
    _calibration.report("whole", queries=280)


if __name__ == "__main__":
    _sections.run(__doc__, accuracy, views, rivals, search, calibration)
