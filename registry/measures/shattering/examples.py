"""Reading, converting and drawing the witnesses of the four core dimensions."""

import numpy as np

from registry.classes import ConceptClass
from registry.measures.dimension import BadWitness
from registry.measures.drawing import draw_tree
from registry.measures.interval import Witness
from registry.measures.projection import Node, Projection


def is_code(value: object, size: int) -> bool:
    return type(value) is int and 0 <= value < size


def instance_list(concepts: ConceptClass, witness: Witness) -> list[int]:
    """The witness, if it is a list of distinct instance codes."""
    size = len(concepts.instances)
    if not isinstance(witness, list) or not all(is_code(code, size) for code in witness):
        raise BadWitness(f"The witness must be a list of instance codes from 0 to {size - 1}.")
    if len(set(witness)) < len(witness):
        raise BadWitness("The witness names an instance twice.")
    return witness


def draw_witness_tree(concepts: ConceptClass, tree: Witness) -> list[str]:
    """A tree in the format of `littlestone`, with a concept that fits each path at its leaf."""

    def describe(node: Witness) -> tuple[str, list[tuple[str, Witness]]]:
        subtree, rows = node
        if not subtree:
            return concepts.concept_name(int(rows[0])), []
        labels = concepts.table[rows, subtree["instance"]]
        return f"{concepts.instances[subtree['instance']]}?", [
            (concepts.labels[label], (child, rows[labels == label])) for label, child in subtree["branches"]
        ]

    return draw_tree((tree, np.arange(len(concepts))), describe)


def order_tree(concepts: ConceptClass, order: list[int]) -> Witness:
    """A tree in the format of `littlestone`, of depth B(C, order), whose paths follow the order."""

    def cut(node: Node, depth: int) -> Witness:
        if not depth:
            return {}
        while len(deep := [(y, cell) for y, cell in node.cells.items() if cell.rank >= depth - 1]) < 2:
            node = deep[0][1]
        branches = [[label, cut(cell, depth - 1)] for label, cell in deep[:2]]
        return {"instance": order[node.splits_at], "branches": branches}

    root = Projection(concepts, tuple(order)).root
    return cut(root, root.rank)
