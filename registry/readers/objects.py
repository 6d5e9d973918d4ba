"""Tables from Python objects, which parsed JSON is too."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from registry.classes.cells import encode, is_frame
from registry.errors import RegistryError
from registry.notes import warn
from registry.readers.incidence import graph_table, set_table
from registry.readers.options import ReadOptions
from registry.readers.table import Table


def table_from_object(source: Any, options: ReadOptions) -> Table:
    """A DataFrame, a networkx graph, an array, or a list or dict of rows."""
    if is_frame(source):
        unnamed = source.index.name is None and source.index.dtype.kind in "iu"
        names = None if unnamed else list(map(str, source.index))
        columns = list(map(str, source.columns))
        return Table.of(*encode(source), "a DataFrame", columns=columns, names=names, may_have_names=True)
    if hasattr(source, "nodes") and hasattr(source, "is_directed"):
        return _graph(source, options)
    if isinstance(source, Mapping):
        return table_from_list(list(source.values()), "named rows", options, list(map(str, source)))
    if len(getattr(source, "shape", ())) == 2:
        return Table.of(*encode(source), "an array")
    if not np.iterable(source):
        raise RegistryError(f"Cannot read a class from {type(source).__name__}. Give a path or a table.")
    return table_from_list(list(source), "a list of rows", options)


def table_from_list(rows: list[Any], how: str, options: ReadOptions, names: list[str] | None = None) -> Table:
    """Rows that are lists of cells, dicts from column to cell, or sets of instances."""
    if rows and all(isinstance(row, Set) for row in rows):
        return set_table([list(map(str, row)) for row in rows], names)
    if rows and all(isinstance(row, Mapping) for row in rows):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        cells: Iterable[Any] = ([row.get(key) for key in keys] for row in rows)
        columns = list(map(str, keys))
        return Table.of(*encode(cells), how, columns=columns, names=names, may_have_names=True)
    if options.loss:  # a bare number is a point on the line
        rows = [row if np.iterable(row) and not isinstance(row, str) else [row] for row in rows]
    elif words := [row for row in rows if isinstance(row, str) and not row.isalnum()]:
        raise RegistryError(f"The row {words[0][:40]!r} is one text. Make it a list of labels.")
    return Table.of(*encode(rows), how, names=names)


def _graph(graph: Any, options: ReadOptions) -> Table:
    vertices = list(map(str, graph.nodes))
    if len(set(vertices)) < len(vertices):
        raise RegistryError("Two vertices of the graph have the same text. Relabel them.")
    if graph.is_directed():
        warn("The directions of the edges are ignored.")
    return graph_table([(str(u), str(v)) for u, v in graph.edges()], vertices, options)
