"""The Natarajan threshold dimension, NT."""

from collections.abc import Iterator

import numpy as np

from registry.classes import ConceptClass
from registry.measures.dimension import DIMENSIONS, BadWitness, Dimension, Relation
from registry.measures.interval import Witness
from registry.measures.search import Search
from registry.measures.splitting.chains import Chains
from registry.measures.splitting.nesting import is_nested
from registry.measures.splitting.splitter import Splitter
from registry.measures.witnesses.drawing import pattern_lines
from registry.measures.witnesses.reading import opposite_patterns

_GREEDY_STARTS = 64


@DIMENSIONS.add
class NatarajanThreshold(Dimension):
    """The longest chain of concepts that moves from a pattern g to a pattern f, one instance at a time.

    f and g differ at each of d instances, and all d + 1 patterns f[:i] + g[i:] are in the class. The
    witness is {"instances": [...], "f": [...], "g": [...]}.
    """

    name = "natarajan_threshold"
    after = ("natarajan", "branching")
    relations = (
        Relation("natarajan", "natarajan_threshold"),
        Relation(
            "natarajan_threshold",
            "branching",
            up=lambda length: (int(length) + 1).bit_length() - 1,
            down=lambda mistakes: (2 << int(mistakes)) - 2,
        ),
    )

    def ceiling(self, concepts: ConceptClass) -> int:
        return min(len(concepts) - 1, len(concepts.instances))

    def search(self, concepts: ConceptClass, search: Search) -> None:
        search.at_least(0, {"instances": [], "f": [], "g": []})
        if search.upper > 1 and is_nested(concepts.table, search.tick):
            search.at_most(1)
        if not search.open:
            return
        splitter = Splitter.of(concepts, search)
        search.at_most(_counting_bound(splitter))
        for start, end, exhaustive in _ends(splitter, search):
            chains = Chains(splitter, start, end, exhaustive)
            while search.open and (instances := chains.find(int(search.lower) + 1)):
                f, g = concepts.table[[end, start]][:, instances].tolist()
                search.at_least(len(instances), {"instances": instances, "f": f, "g": g})
            if not search.open:
                return
        search.at_most(search.lower)

    def check(self, concepts: ConceptClass, witness: Witness) -> int:
        instances, f, g = opposite_patterns(concepts, witness)
        rows = concepts.table[:, instances]
        heads = np.logical_and.accumulate(rows == f, axis=1).sum(axis=1)
        tails = np.logical_and.accumulate((rows == g)[:, ::-1], axis=1).sum(axis=1)
        if len(set(heads[heads + tails == len(instances)].tolist())) <= len(instances):
            raise BadWitness("A pattern of the chain from g to f is not in the class.")
        return len(instances)

    def explain(self, concepts: ConceptClass, witness: Witness) -> list[str]:
        if not witness["instances"]:
            return ["No instance has two labels."]
        return [
            "Wherever this list is cut, some concept follows f above the cut and g below it.",
            *pattern_lines(concepts, witness["instances"], {"f": witness["f"], "g": witness["g"]}),
        ]


def _counting_bound(splitter: Splitter) -> int:
    """The middle instance of a chain of length d has two cells of at least d/2 concepts."""
    second_largest = 1
    for instance in splitter.instances:
        cells = splitter.cells(splitter.everything, instance, second_largest + 1)
        if len(cells) > 1:
            second_largest = cells[1].bit_count()
    return min(len(splitter.instances), 2 * second_largest)


def _ends(splitter: Splitter, search: Search) -> Iterator[tuple[int, int, bool]]:
    """Pairs of rows far enough apart for a longer chain, and whether to search between them exhaustively.

    Greedy chains to each row's farthest come first: a length that they reach need not be searched for.
    """
    table = splitter.table[:, splitter.instances]
    for start, row in enumerate(table[:_GREEDY_STARTS]):
        yield start, int((table != row).sum(axis=1).argmax()), False
    for start, row in enumerate(table):
        search.tick()
        distances = (table[:start] != row).sum(axis=1)
        for end in np.argsort(-distances, kind="stable").tolist():
            if distances[end] <= search.lower:
                break
            yield start, end, True
