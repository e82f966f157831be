"""Figures made of jointed, tapering bones."""

from __future__ import annotations

import cmath
from collections.abc import Sequence

import numpy as np

from .._polyline import Curve, signed_area

# Grid cells along a figure's longer side, per point of its outline: finer is slower to trace.
CELLS_PER_POINT = 0.36


class Skeleton:
    """Bones with round ends. Their union is traced, so limbs may touch or overlap."""

    def __init__(self) -> None:
        self._ends: list[tuple[complex, complex]] = []
        self._radii: list[tuple[float, float]] = []

    def bone(self, start: complex, end: complex, first: float, last: float) -> None:
        """Add a bone whose radius goes from `first` to `last`."""
        self._ends.append((start, end))
        self._radii.append((first, last))

    def disc(self, centre: complex, radius: float) -> None:
        """Add a bone of no length."""
        self.bone(centre, centre, radius, radius)

    def limb(
        self,
        start: complex,
        turns: Sequence[float],
        lengths: Sequence[float],
        radii: Sequence[float],
    ) -> complex:
        """Add a chain of bones, and return its tip.

        Each bone turns from the one before, the first from +y. `radii` has one more entry than
        there are bones.
        """
        heading = cmath.pi / 2
        for i, (turn, length) in enumerate(zip(turns, lengths, strict=True)):
            heading += turn
            end = start + cmath.rect(length, heading)
            self.bone(start, end, radii[i], radii[i + 1])
            start = end
        return start

    def outline(self, points: int) -> Curve:
        """The outer boundary, traced finely enough to be sampled at `points` points."""
        from contourpy import contour_generator

        ends = np.array(self._ends, dtype=np.complex64)
        radii = np.array(self._radii, dtype=np.float32)
        left, right = (ends.real - radii).min(), (ends.real + radii).max()
        bottom, top = (ends.imag - radii).min(), (ends.imag + radii).max()
        cell = min(max(right - left, top - bottom) / (CELLS_PER_POINT * points), radii.min())
        x = np.arange(left - cell, right + 2 * cell, cell, dtype=np.float32)
        y = np.arange(bottom - cell, top + 2 * cell, cell, dtype=np.float32)

        # The distance to each bone's axis, less its radius there, on axes (bone, y, x).
        start, end = ends.T[:, :, None, None]
        first, last = radii.T[:, :, None, None]
        axis = end - start
        dx, dy = x - start.real, y[:, None] - start.imag
        reach = axis / np.maximum(np.abs(axis) ** 2, 1e-12)
        along = (dx * reach.real + dy * reach.imag).clip(0, 1)
        gap = np.sqrt((dx - along * axis.real) ** 2 + (dy - along * axis.imag) ** 2)
        gap -= first + along * (last - first)

        lines = contour_generator(z=gap.min(axis=0), line_type="Separate").lines(0.0)
        loops = (np.asarray(line).view(np.complex128)[:-1, 0] for line in lines)
        outer = max(loops, key=lambda loop: abs(signed_area(loop)))
        return outer * float(cell) + complex(x[0], y[0])
