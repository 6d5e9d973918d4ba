"""Orders of the instances that force a number of mistakes."""

from collections.abc import Iterator
from typing import Any

from registry.measures.shattering.trees import Trees


def forcing_order(trees: Trees, mistakes: int) -> list[int] | None:
    columns = trees.columns

    def due(concepts: int, r: int) -> Any:
        return trees.shatters(concepts, r) and (r <= 1 or (0, concepts, r))

    def join(k: int, goals: list[Any]) -> Any:
        k -= sum(g is True for g in goals)
        rest = tuple(g for g in goals if not isinstance(g, bool))
        if k <= 0 or len(rest) < k:
            return k <= 0
        return rest[0] if len(rest) == 1 else (k, rest)

    def advance(goal: Any, x: int) -> Any:
        trees.tick()
        if goal[0]:
            return join(goal[0], [advance(g, x) for g in goal[1]])
        _, concepts, r = goal
        cells = list(columns.cells(concepts, x, 1 << r - 1))
        return join(1, [*(due(cell, r) for cell in cells), join(2, [due(cell, r - 1) for cell in cells])])

    def leaves(goal: Any) -> list[Any]:
        return [leaf for g in goal[1] for leaf in leaves(g)] if goal[0] else [goal[1:]]

    def moves(goal: Any) -> Iterator[int]:
        for concepts, r in sorted(leaves(goal), key=lambda leaf: (-leaf[1], leaf[0].bit_count())):
            yield from (x for x in trees.candidates(concepts, r) if len(trees.branches(concepts, r, x)) == 2)

    start = due(columns.everything, mistakes)
    if isinstance(start, bool):
        return [] if start else None
    seen, stack, order = {start}, [(start, moves(start))], [0]
    while stack:
        goal, options = stack[-1]
        if (x := next(options, None)) is None:
            stack.pop()
            order.pop()
            continue
        order[-1] = x
        if (after := advance(goal, x)) is True:
            return order
        if after and after not in seen:
            seen.add(after)
            stack.append((after, moves(after)))
            order.append(0)
    return None
