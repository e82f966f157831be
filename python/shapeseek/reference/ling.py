"""Ling and Jacobs, "Shape Classification Using the Inner-Distance"."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import NDArray

import shapeseek as ss

from .chen import distances_across
from .contexts import soft_contexts
from .outlines import Flip, Outline, Points, Reals, area, backward, cross, size_factor, tangents


def visible(points: Points) -> NDArray[np.bool_]:
    """Whether the line between two vertices stays inside a polygon that does not cross itself."""

    def side(a: Points | complex, b: Points) -> Reals:
        return np.sign(cross(a, b).round(12))

    edges, lines = np.roll(points, -1) - points, points - points[:, None]
    before = np.roll(edges, 1)
    ahead, behind = side(edges[:, None], lines) >= 0, side(before[:, None], lines) >= 0
    sets_out = np.where(side(before, edges)[:, None] > 0, ahead & behind, ahead | behind)
    found = sets_out & sets_out.T
    for k, edge in enumerate(edges):
        sides, to_edge = side(edge, lines[k]), lines[:, k, None]
        straddled = side(lines, to_edge) * side(lines, to_edge + edge) < 0
        found &= ~(straddled & (np.outer(sides, sides) < 0))
    return np.asarray(found)


def inner_paths(points: Points) -> tuple[Reals, NDArray[np.intp]]:
    """Floyd-Warshall on the visibility graph: each path's length, and its first vertex."""
    lengths = np.where(visible(points), abs(points - points[:, None]), np.inf)
    hops = np.tile(np.arange(len(points)), (len(points), 1))
    for k in range(len(points)):
        through = lengths[:, k, None] + lengths[k]
        shorter = through < lengths - 1e-12
        lengths = np.where(shorter, through, lengths)
        hops = np.where(shorter, hops[:, k, None], hops)
    return lengths, hops


def unbent(lengths: Reals) -> Points:
    """Classical multidimensional scaling, flipped if need be to keep the inside on the left."""
    centring = np.eye(len(lengths)) - 1 / len(lengths)
    values, vectors = np.linalg.eigh(centring @ (-0.5 * lengths**2) @ centring)
    laid: Points = vectors[:, -2:] * np.sqrt(values[-2:].clip(0)) @ np.array([1j, 1])
    return laid.conj() if area(laid) < 0 else laid


def over_mean(distances: Reals) -> Reals:
    return np.asarray(distances / distances[~np.eye(len(distances), dtype=bool)].mean())


def histograms(points: Points, method: ss.methods.Global | ss.methods.Spectral) -> Reals:
    """(n, rings, angles): the shape contexts that the method compares."""
    if method.descriptor == "mds":
        points = unbent(inner_paths(points)[0])
    ways = points - points[:, None]
    if method.descriptor == "idsc":
        lengths, hops = inner_paths(points)
        ways = np.sign(np.take_along_axis(ways, hops, axis=1)) * lengths.astype(complex)
    return soft_contexts(points, method.rings, method.angles, (0.125, method.reach), ways)


def sampled(
    a: Outline, b: Outline, method: ss.methods.Global | ss.methods.Spectral, flip: Flip
) -> tuple[Points, Points]:
    """The points of both outlines, once the first is flipped, each with its inside on the left."""
    first, second = (outline.samples(method.points, method.smoothing) for outline in (a, b))
    return flip.apply(first[backward(len(first), True)] if flip.reverses else first), second


def costs(
    first: Points, second: Points, method: ss.methods.Global | ss.methods.Spectral, rotation: bool
) -> Reals:
    """The squared Hellinger distance of every two histograms, or the ratio of distances across."""
    if method.descriptor == "das":
        a, b = distances_across(first, 1), distances_across(second, 1).T
        cost = abs(a - b) / (a + b + 0.01)
    else:
        a, b = histograms(first, method), histograms(second, method)
        cost = 1 - np.einsum("ira,jra->ij", np.sqrt(a), np.sqrt(b))
    if not rotation:
        cost += 0.5 * (1 - np.outer(tangents(first, True).conj(), tangents(second, True)).real)
    return np.asarray(cost)


def edit_distance(cost: list[list[float]], gap: float) -> float:
    """The cheapest way to match or skip every row and every column, in order."""
    above = [gap * j for j in range(len(cost[0]) + 1)]
    for row in cost:
        cells = [above[0] + gap]
        for j, matched in enumerate(row):
            cells.append(min(above[j] + matched, above[j + 1] + gap, cells[j] + gap))
        above = cells
    return above[-1]


def score(
    a: Outline, b: Outline, method: ss.methods.Global, flip: Flip, rotation: bool, scale: bool
) -> float:
    """The best alignment from any start, whatever `method.starts` is."""
    cost = costs(*sampled(a, b, method, flip), method, rotation)
    starts = range(method.points)
    least = min(edit_distance(np.roll(cost, start, 1).tolist(), method.gap) for start in starts)
    return (1 - least / (2 * method.gap * method.points)) * size_factor(a, b, scale)


def _placed(outline: Outline, points: Points) -> Reals:
    placed = outline.centre + outline.size * points
    return np.column_stack([placed.real, placed.imag])


def shape_contexts(
    shape: ss.io.Source,
    method: Literal["sc", "idsc", "mds"] | ss.methods.Global | ss.methods.Spectral = "sc",
) -> tuple[Reals, Reals]:
    """The twin of `shapeseek.descriptors.shape_contexts`."""
    chosen = (
        method
        if isinstance(method, ss.methods.Global | ss.methods.Spectral)
        else ss.methods.Global(method)
    )
    outline = Outline(ss.io.read_one(shape))
    points = outline.samples(chosen.points, chosen.smoothing)
    return _placed(outline, points), histograms(points, chosen)


def inner_distances(
    shape: ss.io.Source, method: ss.methods.Global | ss.methods.Spectral | None = None
) -> tuple[Reals, Reals, Reals]:
    """The twin of `shapeseek.descriptors.inner_distances`, for outlines that do not self-cross."""
    outline, method = Outline(ss.io.read_one(shape)), method or ss.methods.Global()
    points = outline.samples(method.points, method.smoothing)
    lengths = inner_paths(points)[0]
    return _placed(outline, points), lengths * outline.size, _placed(outline, unbent(lengths))
