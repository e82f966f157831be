"""How unlikely a score is by chance.

The best of many chance alignments follows a Gumbel distribution. `fit_gumbel` fits one to a
query's scores against unrelated shapes, which is where each `Match` gets its p-value.
`fit_karlin_altschul` fits the constants of Chen, Feris and Turk's equation 2 to raw scores.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import choice, number, whole_number
from ._errors import ShapeError

__all__ = ["Gumbel", "KarlinAltschul", "fit_gumbel", "fit_karlin_altschul"]

# Scores are float32, so a spread below this is rounding. It stands in where all scores are equal.
LEAST_SCALE = 1e-3

# Where all scores are equal, the location lies this many scales above them: to tie has a p of 1.
TIED = 3


@dataclass(frozen=True)
class Gumbel:
    """The distribution of a chance score: P(score < s) = exp(-exp(-(s - location) / scale))."""

    location: float
    scale: float

    def expected(self, score: ArrayLike) -> NDArray[np.float64]:
        """The paper's E: how many chance segments of one pair score this well."""
        exponent = (self.location - np.asarray(score, np.float64)) / self.scale
        return np.asarray(np.exp(np.clip(exponent, -700, 700)))

    def p_value(self, score: ArrayLike) -> NDArray[np.float64]:
        """The chance that an unrelated shape scores this well: 1 - exp(-E)."""
        return np.asarray(-np.expm1(-self.expected(score)))

    def threshold(self, expected: float) -> float:
        """The score whose E is `expected`."""
        return self.location - self.scale * math.log(expected)


@dataclass(frozen=True)
class KarlinAltschul:
    """The constants of E = K m n exp(-lambda S), for outlines of m and n points."""

    K: float
    lambda_: float

    def gumbel(self, m: int, n: int) -> Gumbel:
        """The distribution of the best raw score, which gives E and p for any score."""
        return Gumbel(math.log(self.K * m * n) / self.lambda_, 1 / self.lambda_)


def fit_gumbel(
    scores: ArrayLike,
    *,
    method: Literal["likelihood", "regression"] = "likelihood",
    censor: float = 0.0,
) -> Gumbel:
    """Fit a Gumbel distribution to the best scores of unrelated pairs.

    Parameters
    ----------
    scores
        One score for each pair.
    method
        Maximum likelihood, or the paper's regression of ln E on the score (its section 4.4).
    censor
        The share of the highest scores that may belong to relatives. They count as being at
        least as high as the rest, and no more.

    Examples
    --------
    >>> scores = np.random.default_rng(0).gumbel(0.4, 0.05, 5000)
    >>> fit = fit_gumbel(scores, censor=0.1)
    >>> round(fit.location, 2), round(fit.scale, 2)
    (0.4, 0.05)
    """
    choice("method", method, ("likelihood", "regression"))
    try:
        ordered = np.sort(np.asarray(scores, np.float64), axis=None)
    except (TypeError, ValueError) as error:
        raise ShapeError(f"scores must be numbers ({error})") from None
    censored = int(number("censor", censor, 0, 0.5) * len(ordered))
    if len(ordered) - censored < 3 or not np.isfinite(ordered).all():
        raise ShapeError("a Gumbel fit needs 3 or more scores, all finite")
    kept = ordered[: len(ordered) - censored]
    centre, spread = float(kept.mean()), float(kept.std())
    if spread < LEAST_SCALE:
        return Gumbel(centre + TIED * LEAST_SCALE, LEAST_SCALE)
    standard = (kept - centre) / spread
    rate, offset = _regress(standard, censored)
    if method == "likelihood":
        rate, offset = _maximise_likelihood(standard, censored, rate, offset)
    return Gumbel(centre + spread * offset / rate, spread / rate)


def fit_karlin_altschul(
    scores: ArrayLike, m: int, n: int, *, method: Literal["likelihood", "regression"] = "regression"
) -> KarlinAltschul:
    """The paper's K and lambda, from the best raw scores of unrelated pairs of m and n points.

    A match's best raw score is ``match.segments[0].score``. One fit for all queries is far less
    well calibrated than the fit for each query that `Match.p_value` uses.
    """
    fit = fit_gumbel(scores, method=method)
    if abs(fit.location / fit.scale) > 700:
        raise ShapeError("the scores vary too little to fit K and lambda")
    cells = whole_number("m", m, 1) * whole_number("n", n, 1)
    return KarlinAltschul(math.exp(fit.location / fit.scale) / cells, 1 / fit.scale)


def _regress(rising: NDArray[np.float64], censored: int) -> tuple[float, float]:
    """The line ln E = offset - rate * score, through standardised scores.

    A share exp(-E) of pairs has no segment as good as a score, which gives each rank its E.
    """
    below = (np.arange(len(rising)) + 0.5) / (len(rising) + censored)
    log_expected = np.log(-np.log(below))
    return -float(rising @ log_expected) / len(rising), float(log_expected.mean())


def _maximise_likelihood(
    rising: NDArray[np.float64], censored: int, rate: float, offset: float
) -> tuple[float, float]:
    """Newton's method on the log-likelihood, which is concave in the rate and the offset."""
    count, total, top = len(rising), float(rising.sum()), float(rising[-1])
    powers = np.stack([np.ones(count), rising, rising * rising])
    for _ in range(100):
        e0, e1, e2 = (powers @ np.exp(offset - rate * rising)).tolist()
        # Each censored score adds ln(1 - exp(-E)) at the top kept score. In ln E, its slope is:
        expected = math.exp(max(min(offset - rate * top, 6.0), -30.0))
        slope = expected / math.expm1(expected)
        first, second = censored * slope, censored * slope * (slope + expected - 1)

        by_offset = count - e0 + first
        by_rate = count / rate - total + e1 - first * top
        aa, ar, rr = e0 + second, -e1 - second * top, count / rate**2 + e2 + second * top**2
        determinant = aa * rr - ar * ar
        offset_step = (rr * by_offset - ar * by_rate) / determinant
        rate_step = (aa * by_rate - ar * by_offset) / determinant
        damping = 1 / max(1.0, abs(offset_step), 2 * abs(rate_step) / rate)
        offset, rate = offset + damping * offset_step, rate + damping * rate_step
        if abs(offset_step) + abs(rate_step) < 1e-6:
            break
    return rate, offset
