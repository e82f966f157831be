"""A worker's side of an index on disk: a task names the folder and the manifest to read."""

from dataclasses import dataclass

from .._errors import ShapeError
from ._folder import load
from ._view import Address, View

# The last view that this process was asked for, with the descriptions that it has cached.
_last = View()


class Unreachable(Exception):
    """A worker does not share the folder, or a writer has since merged its files away."""


@dataclass(frozen=True)
class Reference:
    """A view on disk, as a task carries it. A thread uses it as it is; a process opens it anew."""

    address: Address
    held: View | None = None

    def __reduce__(self) -> tuple[type, tuple[Address]]:
        return Reference, (self.address,)

    def view(self) -> View:
        return _reopened(self.address) if self.held is None else self.held


def _reopened(address: Address) -> View:
    global _last
    view = _last
    if view.address != address:
        try:
            _last = view = load(address, view)
        except (OSError, ShapeError) as error:
            raise Unreachable(str(error)) from None
    return view
