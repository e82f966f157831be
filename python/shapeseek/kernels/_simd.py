"""The instruction set, which is chosen at run time."""

from collections.abc import Iterator
from contextlib import contextmanager

from .. import _core
from .._arguments import choice


def simd_level() -> str:
    """The instruction set in use, such as ``"avx2"``."""
    return _core.simd_level()


def simd_levels() -> list[str]:
    """The instruction sets that this processor has, best first."""
    return _core.simd_levels()


@contextmanager
def use_simd_level(level: str) -> Iterator[None]:
    """Run the whole process on one of `simd_levels` for a while, to test or time it."""
    before = simd_level()
    _core.set_simd_level(choice("level", level, simd_levels()))
    try:
        yield
    finally:
        _core.set_simd_level(before)
