"""Pictures of shapes and matches: on matplotlib axes, or as one self-contained HTML page.

Each function that plots takes the axes to draw on, or makes a figure, and returns the axes. Those
need the ``plot`` extra; pages do not.

Examples
--------
>>> import shapeseek as ss
>>> found = ss.match(ss.datasets.key(1), ss.datasets.key(2))
>>> ss.report.page([found]).startswith("<!doctype html>")
True
"""

from ._charts import plot_alignment, plot_scores
from ._page import page, save_page
from ._plots import contact_sheet

__all__ = ["contact_sheet", "page", "plot_alignment", "plot_scores", "save_page"]
