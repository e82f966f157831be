"""The command line of a script that has named sections."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Collection


def parsed(parser: ArgumentParser, names: Collection[str]) -> Namespace:
    """The arguments, in which `sections` are those asked for, in the order of `names`."""
    listed = ", ".join(names)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{listed}; by default all")
    given = parser.parse_args()
    if unknown := set(given.sections) - set(names):
        parser.error(f"there is no section {min(unknown)}: choose among {listed}")
    given.sections = [name for name in names if name in given.sections or not given.sections]
    return given


def run(about: str, *sections: Callable[[], object]) -> None:
    """For sections that take no options."""
    named = {section.__name__: section for section in sections}
    for name in parsed(ArgumentParser(description=about), named).sections:
        named[name]()
