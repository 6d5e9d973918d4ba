import io
import re
from typing import Any

import numpy as np

from registry.classes.cells import encode
from registry.classes.labels import is_number
from registry.classes.limits import check_cells
from registry.errors import RegistryError
from registry.notes import note, warn
from registry.readers.formats import FORMATS, Format
from registry.readers.incidence import neighbourhoods
from registry.readers.options import ReadOptions
from registry.readers.source import Source
from registry.readers.table import Table

_BANNER = re.compile(
    r"%%?MatrixMarket\s+matrix\s+(coordinate|array)\s+(pattern|integer|real)\s+(general|symmetric)", re.I
)
_WHOLE = re.compile(r"[0-9]{1,18}")


@FORMATS.add
class MatrixMarket(Format):
    """Matrix Market. A square sparse matrix is a graph, and any other matrix is a table of its values."""

    name = "mtx"
    extensions = (".mtx",)
    signatures = (b"%%MatrixMarket",)

    def read(self, source: Source, options: ReadOptions) -> Table:
        matrix = _load(source.lines())
        if isinstance(matrix, np.ndarray) or matrix.shape[0] != matrix.shape[1] or options.loss:
            return Table.of(*encode(matrix), "a Matrix Market table of values")
        edges = matrix != 0
        if (edges != edges.T).nnz:
            warn("The matrix is not symmetric. The directions of the edges are ignored.")
        if (matrix.data != 1).any():
            note("Weights are ignored: every entry but 0 is an edge.")
        tails, heads = edges.nonzero()
        return neighbourhoods(tails, heads, [str(vertex + 1) for vertex in range(matrix.shape[0])], options)


def _load(lines: list[tuple[int, str]]) -> Any:
    """The matrix. scipy gets checked lines only, since it reads `1.5` as the integer 1 and ignores extras."""
    from scipy.io import mmread

    if not lines or not (banner := _BANNER.fullmatch(lines[0][1])):
        raise RegistryError(
            "A Matrix Market file starts like %%MatrixMarket matrix coordinate pattern symmetric, with "
            "real entries at most, general or symmetric. For a bare list of edges, add --format edges."
        )
    layout, field, symmetry = (word.lower() for word in banner.groups())
    indices = 2 if layout == "coordinate" else 0
    body = [(number, line.split()) for number, line in lines[1:] if not line.startswith("%")]
    if not body or len(body[0][1]) != (3 if indices else 2) or not all(map(_WHOLE.fullmatch, body[0][1])):
        raise RegistryError("The line with the matrix's size is missing or damaged.")
    height, width, *declared = map(int, body[0][1])
    check_cells(height, width)
    if not height * width or (symmetry == "symmetric" and height != width):
        raise RegistryError(f"A {symmetry} matrix of {height} x {width} is not a table.")
    dense = height * width if symmetry == "general" else height * (height + 1) // 2
    if (expected := declared[0] if declared else dense) != len(body) - 1:
        raise RegistryError(f"The matrix should have {expected:,} entries, but has {len(body) - 1:,}.")
    for number, words in body[1:]:
        fits = len(words) == indices + (field != "pattern") and all(map(is_number, words))
        places = zip(words[:indices], (height, width), strict=False)
        if not fits or not all(_WHOLE.fullmatch(word) and 0 < int(word) <= size for word, size in places):
            raise RegistryError(f"Line {number} is not an entry of a {height} x {width} {field} matrix.")
    head = f"%%MatrixMarket matrix {layout} {'pattern' if field == 'pattern' else 'real'} {symmetry}\n"
    text = head + "".join(" ".join(word.lstrip("+") for word in words) + "\n" for _, words in body)
    try:
        return mmread(io.BytesIO(text.encode()))
    except (ValueError, OverflowError) as error:
        raise RegistryError(f"The matrix cannot be read: {error}") from error
