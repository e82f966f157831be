"""The plain twins stand apart from the core, and are called as it is."""

import inspect
import subprocess
import sys

import pytest
from awkward import F

import shapeseek as ss


def test_the_kernels_twins_need_no_native_module():
    program = """
import sys
sys.modules["shapeseek._core"] = None
from shapeseek import reference
print(reference.smith_waterman([[2.0]], gap=1, growth=0).score)
print(reference.leading_eigenvector([[3.0]])[0])
"""
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"2.0", b"3.0"]


def parameters(function):
    return [(p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize("home", [ss.kernels, ss.descriptors, ss.rerank])
def test_twins_have_the_same_signatures(home):
    names = set(home.__all__) & set(ss.reference.__all__)
    assert len(names) >= 3
    for name in names:
        assert parameters(getattr(ss.reference, name)) == parameters(getattr(home, name)), name


def test_match_has_the_same_signature():
    assert parameters(ss.reference.match) == parameters(ss.match)


def test_a_method_with_no_whole_twin_names_those_of_its_steps():
    with pytest.raises(ss.ShapeError, match="best_window"):
        ss.reference.match(F, F, "partial")
