"""Binary tables from sets and graphs. Instances are sorted, so the order of a file's lines is immaterial."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from registry.classes.labels import label_order
from registry.classes.limits import check_cells
from registry.notes import count, warn
from registry.readers.options import ReadOptions
from registry.readers.table import Table


def set_table(sets: list[list[str]], names: list[str] | None) -> Table:
    """A row a set, with 1 at its members."""
    position = _positions(chain.from_iterable(sets))
    check_cells(len(sets), len(position))
    members = np.zeros((len(sets), len(position)), dtype=np.int8)
    for row, elements in zip(members, sets, strict=True):
        row[[position[element] for element in elements]] = 1
    return Table.of(members, ["0", "1"], "sets of instances", columns=list(position), names=names)


def graph_table(edges: list[tuple[str, str]], vertices: Iterable[str], options: ReadOptions) -> Table:
    """The neighbourhoods of the undirected graph with these edges and at least these vertices."""
    position = _positions(chain(vertices, chain.from_iterable(edges)))
    ends = np.array([position[end] for edge in edges for end in edge], dtype=np.intp).reshape(-1, 2)
    return neighbourhoods(ends[:, 0], ends[:, 1], list(position), options)


def neighbourhoods(tails: ArrayLike, heads: ArrayLike, vertices: list[str], options: ReadOptions) -> Table:
    """A row a vertex, with 1 at its neighbours and, unless they are open, at itself."""
    check_cells(len(vertices), len(vertices))
    adjacent = np.zeros((len(vertices), len(vertices)), dtype=np.int8)
    u, v = np.asarray(tails), np.asarray(heads)
    adjacent[u, v] = adjacent[v, u] = 1
    loops = int(np.count_nonzero(adjacent.diagonal()))
    edges = (int(np.count_nonzero(adjacent)) + loops) // 2
    if not options.open:
        np.fill_diagonal(adjacent, 1)
    elif loops:
        warn(f"The graph has {count(loops, 'loop')}. A vertex with one is in its own open neighbourhood.")
    size = f"{count(len(vertices), 'vertex', 'vertices')} and {count(edges, 'edge')}"
    how = f"{'open' if options.open else 'closed'} neighbourhoods of a graph with {size}"
    return Table.of(adjacent, ["0", "1"], how, columns=vertices, names=vertices, is_graph=True)


def _positions(elements: Iterable[str]) -> dict[str, int]:
    return {element: index for index, element in enumerate(sorted(set(elements), key=label_order))}
