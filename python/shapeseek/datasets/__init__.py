"""Generated silhouettes, and seeded ways to move, damage and hide any outline.

Nothing is downloaded: every shape is drawn from its seed.

Examples
--------
>>> from shapeseek import datasets
>>> whole = datasets.hand(3)
>>> piece = datasets.fragment(datasets.add_noise(whole, seed=1), 0.3, seed=2)
>>> datasets.pose(piece, seed=3).closed
False
"""

from ._collections import catalogue, decoys, jointed
from ._cover import cover
from ._kinds import fish, hand, key, leaf, tool
from ._tear import Torn, tear
from ._transforms import add_noise, bend, fragment, occlude, pose

__all__ = [
    "Torn",
    "add_noise",
    "bend",
    "catalogue",
    "cover",
    "decoys",
    "fish",
    "fragment",
    "hand",
    "jointed",
    "key",
    "leaf",
    "occlude",
    "pose",
    "tear",
    "tool",
]
