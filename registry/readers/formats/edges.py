from registry.classes.labels import spell
from registry.errors import RegistryError
from registry.notes import note, warn
from registry.readers.formats import FORMATS, Format
from registry.readers.formats.matrix_market import MatrixMarket
from registry.readers.incidence import graph_table
from registry.readers.numbers import looks_numeric
from registry.readers.options import ReadOptions
from registry.readers.source import Source
from registry.readers.table import Table, listed, quoted
from registry.readers.words import check_separation, split_words, word_lines, word_separator

Line = tuple[int, list[str]]
_HEADERS = {
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("node1", "node2"),
    ("vertex1", "vertex2"),
    ("id1", "id2"),
    ("fromnodeid", "tonodeid"),
}


@FORMATS.add
class Edges(Format):
    """An undirected graph, one edge a line, perhaps with a weight. Concepts are its neighbourhoods."""

    name = "edges"
    extensions = (".edges", ".edgelist")

    def read(self, source: Source, options: ReadOptions) -> Table:
        if source.text.startswith("%%MatrixMarket"):
            return MatrixMarket().read(source, options)
        texts = [(number, line.partition(" {")[0]) for number, line in word_lines(source)]  # networkx's data
        separator = word_separator([line for _, line in texts])
        lines = [(number, words) for number, line in texts if any(words := split_words(line, separator))]
        header = _header(lines, options)
        if header:
            note(f"Line {lines[0][0]} ({listed(header)}) is read as a header.")
            lines = lines[1:]
        _check(lines, explained=len(header))
        if alone := [(number, words[0]) for number, words in lines if len(words) == 1]:
            warn(f"Line {alone[0][0]} has no edge, so {quoted(alone[0][1])} is read as a vertex.")
        edges = [(spell(words[0]), spell(words[1])) for _, words in lines if len(words) > 1]
        table = graph_table(edges, [spell(vertex) for _, vertex in alone], options)
        check_separation(table.columns or [])
        return table


def _header(lines: list[Line], options: ReadOptions) -> list[str]:
    """The first line's words, if they are not an edge."""
    if not lines or options.header is False:
        return []
    (number, first), rest = lines[0], [words for _, words in lines[1:]]
    known = tuple(word.casefold().replace("_", "") for word in first[:2]) in _HEADERS
    worded = not any(map(looks_numeric, first))
    if options.header or known or (worded and rest and all(all(map(looks_numeric, words)) for words in rest)):
        return first
    if worded and len(first) > 2 and rest and all(looks_numeric(words[-1]) for words in rest):
        return first
    vertices = {word for words in rest for word in words[:2]}
    sizes = [str(len(vertices)), str(len(rest))]
    if len(rest) > 2 and first[-1] == sizes[1] and first[:-1] in (sizes[:1], first[:1] * 2):
        raise RegistryError(f"Line {number} may be the graph's size or an edge. Add --header or --no-header.")
    if worded and len(rest) > 2 and vertices.isdisjoint(first):
        warn(f"Line {number} ({listed(first)}) is read as an edge. If it is not, add --header.")
    return []


def _check(lines: list[Line], explained: int) -> None:
    """Refuse lines whose words after the second are not a weight and a time, or columns of the header."""
    for number, words in lines:
        if not all(words[:2]):
            raise RegistryError(f"Line {number} has a vertex without a name.")
        if len(words) > max(explained, 2) and (len(words) > 4 or not all(map(looks_numeric, words[2:]))):
            raise RegistryError(
                f"Line {number} is not two vertices and a weight. Quote names with spaces, or add a #."
            )
    if len(lengths := {len(words) for _, words in lines if len(words) > 1}) > 1:
        warn(f"Lines have {min(lengths)} to {max(lengths)} words. Only the first two of each are an edge.")
    elif lengths and max(lengths) > 2:
        zero = any(spell(words[2]) == "0" for _, words in lines if len(words) > 2)
        (warn if zero else note)("Weights are ignored: every line is an edge, even with the weight 0.")
