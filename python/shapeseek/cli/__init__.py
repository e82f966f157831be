"""The `shapeseek` command.

A command is one function in a file of its own, listed in `_app.py`; `search.py` is the model. It
reads through `Reading`, compares with `Comparing`, prints through `Output`, and lets errors rise.
It reaches the library as ``ss.name`` inside the function, so that ``--help`` loads none of it.
"""

import io
import os
import sys
from collections.abc import Sequence

from .._errors import ShapeError
from ._messages import held_notes, say, with_flags

__all__ = ["main"]

# As a shell reports a program that SIGINT or SIGPIPE ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, by default the process's own, and return the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with held_notes():
            status = _run(list(sys.argv[1:] if arguments is None else arguments))
            sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes again as it exits, and would report the same closed pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (ShapeError, ModuleNotFoundError) as error:
        return _fail(with_flags(str(error)))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return _fail("there is not enough memory: try fewer shapes, or search for the top k")
    return status


def _run(arguments: list[str]) -> int:
    import typer

    from ._app import app

    if arguments[:1] in ([], ["help"]):
        arguments = [*arguments[1:], "--help"]
    program = typer.main.get_command(app)
    try:
        with program.make_context("shapeseek", arguments) as context:
            program.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "shapeseek")
        problem = " ".join(error.format_message().split())
        return _fail(f"{problem} (see {command} --help)", error.exit_code)
    return 0


def _fail(message: str, status: int = 1) -> int:
    say(f"error: {message}")
    return status
