"""The parameters of the default for complete outlines."""

from dataclasses import dataclass, replace

from .. import _core
from .._arguments import choice
from .._errors import ShapeError
from ._base import Method

VIEWS = ("plain", "core", "body", "bends")


@dataclass(frozen=True, kw_only=True)
class Whole(Method):
    """The best method here for complete outlines: four views, aligned and fused. It is symmetric.

    Parameters
    ----------
    views
        Which views to compare: the ``"plain"`` outline; its ``"core"``, without thin limbs; its
        ``"body"``, without cracks; and its ``"bends"``. Each takes a quarter of the time.
    margin
        Whether the roughness of the margin counts. Turn it off if your outlines differ in
        roughness only by how they were traced.
    """

    views: tuple[str, ...] = VIEWS
    margin: bool = True

    def __post_init__(self) -> None:
        given = [self.views] if isinstance(self.views, str) else self.views
        chosen = {choice("each of views", view, VIEWS) for view in given}
        if not chosen:
            raise ShapeError("views must name at least one view")
        object.__setattr__(self, "views", tuple(view for view in VIEWS if view in chosen))

    @property
    def name(self) -> str:
        return "whole"

    @property
    def _description_bytes(self) -> int:
        return 1_500 * len(self.views)

    @property
    def _views(self) -> tuple[Method, ...]:
        return tuple(replace(self, views=(view,)) for view in self.views if len(self.views) > 1)

    def _build(self) -> _core.Engine:
        return _core.whole_engine([VIEWS.index(view) for view in self.views], bool(self.margin))
