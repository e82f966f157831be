"""Time and peak memory of the re-rankers, on generated lists of neighbours.

    python benches/rerank_memory.py [SHAPES ...]

The input is sparse: each of the points, drawn in classes of 20, scores its 100 nearest. Memory a
shape should not grow with the collection, and the bullseye score checks the answers.
"""

import argparse
import time
import tracemalloc

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from shapeseek import rerank

CLASS_SIZE = 20
LISTED = 100


def collection(count: int) -> tuple[sparse.csr_array, np.ndarray]:
    """Scores and labels of classes that are drawn out along lines, as crowded at every count."""
    rng = np.random.default_rng(0)
    labels = np.arange(count) // CLASS_SIZE
    classes = labels[-1] + 1
    centres = rng.random((classes, 6)) * 2.5 * classes ** (1 / 6)
    along = rng.uniform(-1, 1, (count, 1)) * rng.normal(size=(classes, 6))[labels]
    points = centres[labels] + along + rng.normal(0, 0.1, (count, 6))
    distances, nearest = KDTree(points).query(points, LISTED)
    starts = np.arange(count + 1) * LISTED
    scores = (1 / (1 + distances)).astype(np.float32)
    return sparse.csr_array((scores.ravel(), nearest.ravel(), starts), (count, count)), labels


def bullseye(scores: sparse.csr_array, labels: np.ndarray) -> float:
    """As `evaluate` gives it, but from the stored scores alone, which is far quicker here."""
    found = 0
    for query, label in enumerate(labels):
        row = slice(*scores.indptr[query : query + 2])
        best = scores.indices[row][np.argsort(-scores.data[row])[: 2 * CLASS_SIZE]]
        found += np.count_nonzero(labels[best] == label)
    return found / (CLASS_SIZE * len(labels))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shapes", type=int, nargs="*", default=[5_000, 20_000])
    print("| Shapes | Re-ranker | Seconds | Peak MB | kB a shape | Bullseye |")
    print("|---|---|---|---|---|---|")
    for count in parser.parse_args().shapes:
        scores, labels = collection(count)
        plain = bullseye(scores, labels)
        print(f"| {count:,} | none | | | | {plain:.1%} |")
        for method in (rerank.meta, rerank.transduction, rerank.diffusion):
            start = time.perf_counter()
            result = method(scores)
            seconds = time.perf_counter() - start
            tracemalloc.start()  # in a second run, since tracing slows it
            method(scores)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            better = bullseye(result, labels)
            print(
                f"| {count:,} | {method.__name__} | {seconds:.2f} | {peak / 1e6:.0f} "
                f"| {peak / count / 1e3:.1f} | {better:.1%} |"
            )
            if better <= plain:
                raise SystemExit(f"{method.__name__} made retrieval no better")


if __name__ == "__main__":
    main()
