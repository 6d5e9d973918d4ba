"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how many are finished, and how many there are."""


def silent(activity: str, finished: int, total: int) -> None:
    """The progress of a caller who does not watch."""
