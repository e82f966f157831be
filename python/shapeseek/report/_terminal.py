"""A contact sheet in Braille characters, each of which is 2 dots wide and 4 high."""

import shutil
from collections.abc import Iterator, Sequence

import numpy as np
from rich.cells import cell_len

from .._polyline import Path
from .._shape import Shape
from ._scene import traced
from ._sentences import name

# A picture's side, in dots and so in characters.
DOTS = 40
WIDTH, HEIGHT = DOTS // 2, DOTS // 4

_BLANK = 0x2800
_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


def terminal_sheet(shapes: Sequence[Shape]) -> Iterator[str]:
    """The lines of a sheet as wide as the terminal."""
    across = max(shutil.get_terminal_size().columns // (WIDTH + 2), 1)
    for first in range(0, len(shapes), across):
        cells = [[*_picture(shape), _caption(shape)] for shape in shapes[first : first + across]]
        yield from ("  ".join(line) + "\n" for line in zip(*cells, strict=True))
        yield "\n"


def _picture(shape: Shape) -> list[str]:
    middle = (DOTS - 1) / 2
    line = traced(shape).fitted(complex(middle, middle), DOTS - 1).strokes[0].lines[0]
    points = Path(line, closed=False).even(50 * DOTS).round()
    dots = np.zeros((DOTS, DOTS), bool)
    dots[DOTS - 1 - points.imag.astype(int), points.real.astype(int)] = True
    codes = _BLANK + np.einsum("rycx,yx->rc", dots.reshape(HEIGHT, 4, WIDTH, 2), _BITS)
    return ["".join(map(chr, row)) for row in codes.tolist()]


def _caption(shape: Shape) -> str:
    text = name(shape)[-WIDTH - 1 :] + ("" if shape.closed else " (open)")
    while cell_len(text) > WIDTH:
        text = f"…{text[2:]}"
    return text.center(WIDTH - cell_len(text) + len(text))
