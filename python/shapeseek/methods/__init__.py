"""The ways to compare outlines. Pass one as `method=` to set its parameters.

Examples
--------
>>> from shapeseek import methods
>>> methods.SmithWaterman(points=170, key_points=True).name
'smith-waterman'
"""

from ._base import Method
from ._global import Global
from ._names import NAMES, resolve
from ._partial import Partial
from ._smith_waterman import SmithWaterman
from ._spectral import Spectral
from ._whole import Whole

__all__ = ["NAMES", "Global", "Method", "Partial", "SmithWaterman", "Spectral", "Whole", "resolve"]
