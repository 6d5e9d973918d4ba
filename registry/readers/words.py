"""Lines of words, of any number: the common ground of edge lists and lists of sets."""

import csv
import re

from registry.errors import RegistryError
from registry.notes import warn
from registry.readers.grid import without_trailing_blanks
from registry.readers.source import Source
from registry.readers.table import quoted

_TWO_NUMBERS = re.compile(r"[0-9]+\s+[0-9]+(?:\s|$)")
_JOINED = re.compile(r"[0-9]\s+[0-9]|[0-9][,;]|[,;][0-9]|[,;]$|\t")
_REMARK = re.compile(r"\s[#%](?:\s|$)")


def word_lines(source: Source) -> list[tuple[int, str]]:
    """The numbered lines, without comments, a `sep=` line and lines of bare separators."""
    return [
        (number, _REMARK.split(line, maxsplit=1)[0].rstrip())
        for number, line in source.lines()
        if not line.startswith(("#", "%", "sep=")) and line.strip(",;\t ")
    ]


def word_separator(lines: list[str]) -> str:
    """The mark that parts the words, which may then hold spaces; a space if there is none."""
    unquoted = [re.sub(r'"[^"]*"', "q", line) for line in lines]
    if all(
        _TWO_NUMBERS.match(line) or len(line.split()) == 1 == len(re.split("[,;]", line)) for line in lines
    ):
        return " "  # tabs may be mixed with spaces, and a weight may have a decimal comma
    for mark in ";\t,":
        marked = sum(mark in line for line in unquoted)
        spaced = sum(mark not in line and len(line.split()) > 1 for line in unquoted)
        if marked > spaced or (marked == spaced > 0 and mark != "\t"):
            return mark
    return " "


def split_words(line: str, separator: str) -> list[str]:
    """The words of a line, without the quotes and spaces around them.

    >>> split_words('"Smith, J", Jones,', ",")
    ['Smith, J', 'Jones']
    """
    if (inner := re.fullmatch(r"\(([^()]*)\),?", line)) is not None:  # a tuple, as Python prints it
        line = inner[1]
    if '"' not in line:
        words = line.split(None if separator == " " else separator)
    else:
        line = line.replace("\t", " ") if separator == " " else line
        try:
            words = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise RegistryError(f"A line cannot be split into words: {error}.") from error
    words = [word.strip() for word in without_trailing_blanks(words)]
    return [word[1:-1] if len(word) > 2 and word[0] == word[-1] == "'" else word for word in words]


def check_separation(names: list[str]) -> None:
    """Warn about a name that looks like two, as a file with mixed separators gives."""
    if joined := next(filter(_JOINED.search, names), None):
        warn(f"{quoted(joined)} is read as one name. If it is several, use one separator in the whole file.")
