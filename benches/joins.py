"""Joins: the true pairs found, how well the p-values are calibrated, and the memory."""

import csv
from collections.abc import Iterator

import numpy as np
from _data import folder
from _memory import peak_megabytes

import shapeseek as ss

K = 8

# A generated pair counts if it shares this much of the shorter outline. Neighbours that share
# less count neither as mates nor as strangers.
LEAST_SEAM = 0.1

# No constant was chosen on sheets of this seed.
SEED = 100

# Sizes of small collections, and how many of each are drawn.
FEW = {2: 150, 5: 30, 12: 8}

REAL = ("jigsaw", "fragments")

TEARS = {
    "torn": (100, {}),
    "torn, uneven sizes": (100, {"uneven": True}),
    "nearly straight": (100, {"roughness": 0.02}),
    "heavily worn": (100, {"wear": 0.008, "noise": 0.003}),
    "torn, many": (1000, {}),
}

Mates = dict[frozenset[str], float]


def collections() -> Iterator[tuple[str, list[ss.Shape], Mates]]:
    for name in REAL:
        with (folder(name) / "mates.csv").open(encoding="utf-8", newline="") as table:
            mates = {frozenset(row.values()): 1.0 for row in csv.DictReader(table)}
        yield name, list(ss.read(folder(name) / "shapes")), mates
    for name, (count, options) in TEARS.items():
        torn = ss.datasets.tear(count, seed=SEED, **options)
        mates = {frozenset(two): share for two, share in torn.mates.items()}
        yield name, torn.pieces, mates
    # Specks make every piece keep its finer samplings, which is the most memory that it can take.
    specks = [
        ss.Shape(ss.datasets.tear(2, seed=i).pieces[0].points / 1.15**i, id=f"speck-{i}")
        for i in range(5, 40)
    ]
    yield "the same, and specks", torn.pieces + specks, mates


def pair(match: ss.Match) -> frozenset[str]:
    return frozenset((match.query_id, match.id))


def pose_error(match: ss.Match) -> float:
    """Degrees between the pose of a generated pair and the true one."""
    truth = np.linalg.solve(match.shape.meta["matrix"], match.query.meta["matrix"])
    off = match.matrix @ np.linalg.inv(truth)
    return abs(np.degrees(np.arctan2(off[1, 0], off[0, 0])))


def among_strangers(pieces: list[ss.Shape], mates: Mates, count: int) -> np.ndarray:
    """The p-values in collections of `count` pieces, drawn at random."""
    rng, chances = np.random.default_rng(SEED), []
    for _ in range(FEW[count]):
        drawn = []
        for piece in map(pieces.__getitem__, rng.permutation(len(pieces))):
            if len(drawn) < count and not any(frozenset((piece.id, d.id)) in mates for d in drawn):
                drawn.append(piece)
        chances += [match.p_value for match in ss.joins(drawn, count, threads=1)]
    return np.array(chances)


def main() -> None:
    print(f"Percent of true pairs among either piece's best {K}, and of those with e < 0.05;")
    print("strangers with e < 0.05 for each piece; median pose error in degrees; one thread")
    print(f"{'':20} pieces  pairs  found  e<0.05  strangers  degrees  peak MB so far")
    small = []
    for name, pieces, mates in collections():
        found = ss.joins(pieces, K, threads=1)
        true = {two for two, share in mates.items() if share >= LEAST_SEAM}
        hits = [match for match in found if pair(match) in true]
        sure = {pair(match) for match in hits if match.e_value < 0.05}
        false = sum(match.e_value < 0.05 and pair(match) not in mates for match in found)
        posed = list(map(pose_error, hits[:300])) if name in TEARS else [np.nan]
        print(
            f"{name:20} {len(pieces):6} {len(true):6} {len(set(map(pair, hits))) / len(true):6.1%}"
            f" {len(sure) / len(true):7.1%} {false / len(pieces):10.3f} {np.median(posed):8.2f}"
            f" {peak_megabytes():8.0f}"
        )
        if name in TEARS or name in REAL:
            small.append((name, pieces[:200], mates))

    print("\nPercent of strangers under p = 0.05 and 0.01, among all pairs of up to 200 pieces")
    for name, pieces, mates in small:
        found = ss.joins(pieces, len(pieces), exhaustive=True, threads=1)
        p = np.array([match.p_value for match in found if pair(match) not in mates])
        print(f"{name:20} {np.mean(p < 0.05):6.1%} {np.mean(p < 0.01):6.2%}")

    print("\nThe same, in small collections of which no two pieces are mates")
    print(f"{'':20}", *(f"{count:7} pieces" for count in FEW))
    for name, pieces, mates in small[:1] + small[2:-1]:
        chances = (among_strangers(pieces, mates, count) for count in FEW)
        print(
            f"{name:20}", *(f"{np.mean(p < 0.05):7.1%} {np.mean(p < 0.01):6.2%}" for p in chances)
        )


if __name__ == "__main__":
    main()
