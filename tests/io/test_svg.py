"""SVG drawings."""

import numpy as np
import pytest
from awkward import F, posed
from outlines import apart, area, lines, put

import shapeseek as ss

POINTS = lines(F).replace("\n", " ")
LETTER = f'<polygon points="{POINTS}"/>'
BIG = '<circle r="150"/>'


@pytest.fixture
def read(tmp_path):
    def read(body, prologue="", **options):
        spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
        text = f'{prologue}<svg {spaces} width="8cm" viewBox="0 0 400 400">\n{body}</svg>'
        return ss.read(put(tmp_path / "a.svg", text), **options)

    return read


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (LETTER, F),
        ('<path d="m0 0h10v40h25v10H10V70l40 0 0 10-50 0z"/>', F),
        (f'<path d="M{POINTS}"/>', F),
        (
            f'<g transform="translate(5,6) rotate(30)"><g transform="scale(2)">{LETTER}</g></g>',
            posed(F, 30, 2, (5, 6)),
        ),
        (
            f'<defs><g id="f">{LETTER}</g></defs><use xlink:href="#f" x="7" transform="scale(2)"/>',
            posed(F, 0, 2, (14, 0)),
        ),
        (
            f'<symbol id="f" viewBox="0 0 50 80">{LETTER}</symbol>'
            '<use href="#f" width="200" height="160"/>',
            posed(F, 0, 2, (50, 0)),
        ),
        (
            f'<svg x="3" width="25" height="40" viewBox="0 0 50 80">{LETTER}</svg>',
            posed(F, 0, 0.5, (3, 0)),
        ),
        (f'<rect width="100%" height="100%" fill="white"/>{LETTER}', F),
        (f'<path d="M0 0H400V400H0Z M{POINTS}Z"/>', F),
        (f'<clipPath>{BIG}</clipPath><defs>{BIG}</defs><g display="none">{BIG}</g>{LETTER}', F),
        (f'<style>.a, .b {{visibility: hidden}}</style><g class="b">{BIG}</g>{LETTER}', F),
    ],
)
def test_the_painted_outline_under_its_transforms(read, body, expected):
    [shape] = read(body, objects="all")
    assert apart(shape, expected) < 1e-9
    assert (shape.closed, shape.y_down) == (True, True)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<rect x="1" width="1in" height="10px"/>', 960),
        ('<rect width="40" height="20" rx="5"/>', 800 - 25 * (4 - np.pi)),
        ('<circle cx="9" r="10"/>', 100 * np.pi),
        ('<ellipse rx="10" ry="5" transform="skewX(30)"/>', 50 * np.pi),
        ('<path d="M0 0a10 10 0 0120 0z"/>', 50 * np.pi),
        ('<path d="M0 0Q15 30 30 0Z"/>', 300),
        ('<path d="M0 0C0 10 10 10 10 0Z"/>', 60),
        ('<path d="M0 0H30V30H0Z M10 10H20V20H10Z"/>', 900),
    ],
)
def test_areas_of_basic_shapes_and_curves(read, body, expected):
    [shape] = read(body, objects="all")
    assert area(shape) == pytest.approx(expected, rel=0.003)


def test_lines_are_open(read):
    body = (
        f'<polyline points="{POINTS}"/><line x2="9"/><g style="fill:none"><path d="M{POINTS}"/></g>'
    )
    assert [shape.closed for shape in read(body, objects="all")] == [False] * 3


def test_other_files_are_never_opened(read, tmp_path):
    other = put(tmp_path / "other.xml", f'<g id="c" xmlns="http://www.w3.org/2000/svg">{BIG}</g>')
    prologue = f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{other.as_uri()}">]>'
    shapes = read(f'&e;<use href="other.xml#c"/><image href="other.xml"/>{LETTER}', prologue)
    assert apart(shapes[0], F) == 0
    assert len(shapes.passed_over) == 2


def test_copies_cannot_multiply_without_end(read, monkeypatch):
    monkeypatch.setattr("shapeseek.io.formats.svg.MOST_COPIES", 500)
    levels = "".join(f'<g id="g{i + 1}">' + f'<use href="#g{i}"/>' * 9 + "</g>" for i in range(12))
    with pytest.raises(ss.ShapeError, match="500 copies"):
        read(f'<g id="g0">{LETTER}</g>{levels}')


@pytest.mark.parametrize(
    "body",
    [
        "<path",
        '<path d="M0 0L9 x9 0 9Z"/>',
        '<path d="M0 0L9"/>',
        '<polygon points="0 0 1 1 2"/>',
        '<circle r="big"/>',
        f'<g transform="turn(3)">{LETTER}</g>',
        '<g id="a"><use href="#a"/></g>',
    ],
)
def test_damage_is_named_with_its_line(read, body):
    with pytest.raises(ss.ShapeError, match=r"a\.svg: line 2: "):
        read(body)
