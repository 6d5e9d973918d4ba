import re

from registry.classes.labels import spell
from registry.errors import RegistryError
from registry.notes import warn
from registry.readers.formats import FORMATS, Format
from registry.readers.incidence import set_table
from registry.readers.options import ReadOptions
from registry.readers.source import Source
from registry.readers.table import Table
from registry.readers.words import check_separation, split_words, word_lines, word_separator

_NAMED = re.compile(r"([^:={}]*)(?::(?=\s|$)|[:=]\s*(?=[{∅]))(.*)")


@FORMATS.add
class Sets(Format):
    """One set of instances a line, such as `a b`, `a,b` or `name: {a, b}`. The empty set is `{}`."""

    name = "sets"
    extensions = (".sets",)

    def read(self, source: Source, options: ReadOptions) -> Table:
        lines = word_lines(source)[1 if options.header else 0 :]
        names = None
        named = [match for _, line in lines if (match := _NAMED.fullmatch(line))]
        if named and options.names is not False:
            if len(named) < len(lines):
                number = next(number for number, line in lines if not _NAMED.fullmatch(line))
                raise RegistryError(f"Line {number} has no name, though others have. Name all sets or none.")
            names = [match[1].strip() for match in named]
            lines = [(number, match[2].strip()) for (number, _), match in zip(lines, named, strict=True)]
        bodies = [_unwrap(number, line) for number, line in lines]
        separator = word_separator(bodies)
        sets = [[spell(word) for word in split_words(body, separator) if word] for body in bodies]
        if options.names and names is None:
            names, sets = [" ".join(words[:1]) for words in sets], [words[1:] for words in sets]
        if all(sets) and re.search(r"\S[ \t]*\n[ \t]*\n\s*\S|\A[ \t]*\n", source.text):
            warn("Blank lines are skipped. If one stands for the empty set, write it as {}.")
        table = set_table(sets, names)
        check_separation(table.columns or [])
        return table


def _unwrap(number: int, line: str) -> str:
    body = line.rstrip(",; ")
    if body[:1] + body[-1:] in ("{}", "[]"):
        body = body[1:-1].strip()
    if "{" in body or "}" in body:
        raise RegistryError(f"Line {number} has braces that do not enclose one set. Write one set a line.")
    return "" if body in ("∅", "set()") else body
