"""Optional dependencies, imported where they are used."""

from importlib import import_module
from types import ModuleType


def require(module: str, *, extra: str) -> ModuleType:
    """Import `module`, or say which extra of shapeseek installs it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"this needs {module.partition('.')[0]}: "
            f'in a clone of shapeseek, run pip install ".[{extra}]"',
            name=error.name,
        ) from error
