import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import shapeseek as ss

# Sums of these are exact in float32, so the core and the reference must agree to the bit.
dyadic = arrays(
    float,
    array_shapes(min_dims=2, max_dims=2, max_side=9),
    elements=st.integers(-8, 6).map(lambda n: n / 4),
    fill=st.nothing(),
)
gaps = st.fixed_dictionaries(
    {"gap": st.sampled_from([0, 0.25, 1]), "growth": st.sampled_from([0, 0.5, 1])}
)


def listed(alignment):
    return [(segment.score, segment.pairs.tolist()) for segment in alignment.segments]


@settings(max_examples=60)
@given(dyadic, gaps, st.booleans())
def test_the_core_equals_the_reference(simd_level, scores, gaps, circular):
    core = ss.kernels.smith_waterman(scores, **gaps, circular=circular)
    plain = ss.reference.smith_waterman(scores, **gaps, circular=circular)
    for table in "HPS":
        np.testing.assert_array_equal(getattr(core, table), getattr(plain, table))
    assert core.score == plain.score
    assert listed(core) == listed(plain)


@given(dyadic, gaps, st.booleans())
def test_segments_are_best_first_and_share_no_point(scores, gaps, circular):
    found = ss.kernels.smith_waterman(scores, **gaps, circular=circular)
    raw = [segment.score for segment in found.segments]
    assert raw == sorted(raw, reverse=True)
    assert bool(raw) == (scores.max() > 0)
    if not circular:
        assert max(raw, default=0) == found.score
    for side in (0, 1):
        used = [point for segment in found.segments for point in segment.pairs[:, side]]
        assert len(used) == len(set(used))


def test_a_stretch_is_found_whole_wherever_the_sequences_start():
    scores = np.full((12, 10), -2.0)
    scores[range(6), range(6)] = 1
    scores[range(7, 11), range(6, 10)] = [0.25, 0.25, 0.25, 0.25]
    for rows, columns in np.ndindex(scores.shape):
        rolled = np.roll(scores, (rows, columns), (0, 1))
        found = ss.kernels.smith_waterman(rolled, gap=8, growth=0, circular=True)
        best = found.segments[0]
        assert best.score >= 6
        assert {((i + rows) % 12, (i + columns) % 10) for i in range(6)} <= set(
            map(tuple, best.pairs)
        )


def test_a_long_query_cannot_lap_a_short_target():
    found = ss.kernels.smith_waterman(np.ones((9, 4)), gap=1, growth=0, circular=True)
    assert found.H.shape == (10, 9)
    assert [segment.score for segment in found.segments] == [4]


@pytest.mark.parametrize(
    ("scores", "gap"),
    [([1, 2], 1), ([[]], 1), ([[np.nan]], 1), ([[1e300]], 1), ([["a"]], 1), ([[1]], -1)],
)
def test_bad_arguments_are_refused(scores, gap):
    with pytest.raises(ss.ShapeError, match="must be"):
        ss.kernels.smith_waterman(scores, gap=gap, growth=0)
