"""Standard error: notes and the progress bar. Users' text never reaches a terminal as control codes."""

import re
import shutil
import sys
import textwrap
from typing import TYPE_CHECKING, ClassVar

import click

if TYPE_CHECKING:
    from rich.progress import Progress

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""Text with its control characters spelled out.

    >>> print(printable("a\x1b[31m\nb"))
    a\x1b[31m\nb
    """
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(text: str = "", err: bool = False) -> None:
    """A line of prose, wrapped at the words if it goes to a terminal."""
    text = printable(text)
    if (sys.stderr if err else sys.stdout).isatty():
        width = min(shutil.get_terminal_size().columns, 100)
        text = textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
    click.echo(text, err=err)


def tell(text: str) -> None:
    """A line that is not data."""
    ProgressBar.clear()
    say(text, err=True)


class ProgressBar:
    """One bar with the time left, shown on a terminal only, and taken down before anything is printed."""

    _bar: ClassVar["Progress | None"] = None

    @classmethod
    def show(cls, activity: str, finished: int, total: int) -> None:
        if not sys.stderr.isatty():
            return
        if cls._bar and (cls._bar.tasks[0].total != total or cls._bar.tasks[0].completed > finished):
            cls.clear()
        if cls._bar is None:
            cls._bar = _new_bar(total)
        cls._bar.update(cls._bar.task_ids[0], description=printable(activity)[:36], completed=finished)

    @classmethod
    def clear(cls) -> None:
        if cls._bar:
            cls._bar.stop()
            cls._bar = None


def _new_bar(total: int) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    bar = Progress(
        BarColumn(bar_width=20),
        MofNCompleteColumn(),
        TimeRemainingColumn(compact=True),
        TextColumn("left  {task.description}", markup=False),
        console=Console(file=sys.stderr),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=total)
    bar.start()
    return bar
