"""Lines of words, of any number: the common ground of edge lists and lists of sets."""

import re
from functools import cache

from registry.readers.source import Source

_REMARK = re.compile(r"\s[#%](?:\s|$)")


def word_lines(source: Source) -> list[tuple[int, str]]:
    """The numbered lines, without comments, a `sep=` line and lines of bare separators."""
    return [
        (number, _REMARK.split(line, maxsplit=1)[0].rstrip())
        for number, line in source.lines()
        if not line.startswith(("#", "%", "sep=")) and line.strip(",;\t ")
    ]


def word_separators(lines: list[str]) -> str:
    """The mark that parts the words, which may then hold spaces. Without one, white space parts them."""
    unquoted = [re.sub(r'"[^"]*"', "q", line) for line in lines]
    for mark in ";,\t":
        marked = sum(mark in line for line in unquoted)
        if marked and marked >= sum(mark not in line and len(line.split()) > 1 for line in unquoted):
            return mark
    return r"\s"


def split_words(line: str, separators: str) -> list[str]:
    """The words of a line, without the quotes and spaces around them.

    >>> split_words('"Smith, J", Jones', ",")
    ['Smith, J', 'Jones']
    """
    return [(quoted or bare).strip() for quoted, bare in _word(separators).findall(line)]


@cache
def _word(separators: str) -> re.Pattern[str]:
    return re.compile(rf' *+(?:"([^"]*)" *|([^{separators}]+))')
