"""Turning a function into a command, with the options that commands share written once."""

import dataclasses
import inspect
from collections.abc import Callable
from typing import Any

import typer


def new_app(help: str) -> typer.Typer:
    """A group of commands. Its help is plain text: Rich's would double the time to show it."""
    return typer.Typer(
        help=help,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def add_command(app: typer.Typer, function: Callable[..., None], name: str | None = None) -> None:
    """Add `function` to `app`. A parameter whose type is a dataclass gives an option a field."""
    groups: dict[str, Any] = {}
    flat: list[inspect.Parameter] = []
    for parameter in inspect.signature(function, eval_str=True).parameters.values():
        if dataclasses.is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
            flat += _fields(parameter.annotation)
        else:
            flat.append(parameter)

    def run(**values: Any) -> None:
        built = {
            key: group(**{field.name: values.pop(field.name) for field in _fields(group)})
            for key, group in groups.items()
        }
        function(**values, **built)

    named = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in flat]
    vars(run)["__signature__"] = inspect.Signature(named)
    run.__doc__ = function.__doc__
    app.command(name or function.__name__)(run)


def _fields(group: Any) -> list[inspect.Parameter]:
    return list(inspect.signature(group, eval_str=True).parameters.values())
