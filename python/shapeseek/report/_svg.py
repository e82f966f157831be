"""A scene as SVG. It holds numbers only: users' text goes in the page around it."""

from itertools import islice

import numpy as np

from ._scene import Scene, Stroke

# Coordinates are whole numbers on a grid this fine, which keeps a page of many shapes small.
GRID, MARGIN = 1000, 20

PIXELS_A_POINT = 4 / 3


def svg(scene: Scene, size: int) -> str:
    """A picture whose longer side is `size` pixels."""
    scene = Scene(scene.strokes, not scene.y_down).fitted(0, GRID)  # y runs down in SVG
    low, high = scene.bounds()
    corner, extent = low - MARGIN * (1 + 1j), high - low + 2 * MARGIN * (1 + 1j)
    shown = extent * size / (GRID + 2 * MARGIN)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{shown.real:.0f}" '
        f'height="{shown.imag:.0f}" viewBox="{corner.real:.0f} {corner.imag:.0f} '
        f'{extent.real:.0f} {extent.imag:.0f}" stroke-linejoin="round" stroke-linecap="round">'
        f"{''.join(map(_path, scene.strokes))}</svg>"
    )


def _path(stroke: Stroke) -> str:
    lines = stroke.lines.round()
    steps = np.diff(lines)
    moving = steps != 0
    numbers = iter(steps[moving].view(np.float64).astype(int).tolist())
    moves = (
        f"M{start.real:.0f} {start.imag:.0f}l{' '.join(map(str, islice(numbers, 2 * count)))}"
        for start, count in zip(lines[:, 0].tolist(), moving.sum(axis=1).tolist(), strict=True)
        if count
    )
    dashes = ' stroke-dasharray="3 4"' if stroke.dashed else ""
    return (
        f'<path d="{"".join(moves)}" fill="{stroke.fill or "none"}" stroke="{stroke.colour}" '
        f'stroke-width="{stroke.width * PIXELS_A_POINT:.2g}"{dashes} '
        'vector-effect="non-scaling-stroke"/>'
    )
