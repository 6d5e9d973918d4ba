"""Remarks for the user that are not results: how a file was read, what was merged, what was left out.

They go to the logger `registry`. The command line prints all of them on standard error; from Python,
warnings show by default and `logging.basicConfig(level="INFO")` shows the rest.
"""

import logging

LOGGER = logging.getLogger("registry")


def note(message: str) -> None:
    LOGGER.info("%s", message)


def warn(message: str) -> None:
    LOGGER.warning("%s", message)


def count(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun.

    >>> count(1, "game"), count(1200, "class", "classes")
    ('1 game', '1,200 classes')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
