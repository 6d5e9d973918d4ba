"""D, B, L and vc, straight from their definitions. A set of concepts is a frozenset of rows."""

from functools import cache
from itertools import combinations, permutations


def rows_of(concepts):
    return frozenset(map(tuple, concepts.table.tolist()))


def instances(rows):
    return range(len(next(iter(rows))))


@cache
def cells(rows, x):
    return [frozenset(row for row in rows if row[x] == label) for label in {row[x] for row in rows}]


def rank(values):
    first, *others = sorted(values, reverse=True)
    return max(first, others[0] + 1) if others else first


@cache
def littlestone(rows):
    splits = [cells(rows, x) for x in instances(rows) if len(cells(rows, x)) > 1]
    return max((rank(map(littlestone, split)) for split in splits), default=0)


def level_shatters(rows, sequence):
    return not sequence or sum(level_shatters(cell, sequence[1:]) for cell in cells(rows, sequence[0])) > 1


def level_littlestone(rows):
    length = 0
    while any(level_shatters(rows, sequence) for sequence in permutations(instances(rows), length + 1)):
        length += 1
    return length


@cache
def branching_on(rows, sequence):
    return rank(branching_on(cell, sequence[1:]) for cell in cells(rows, sequence[0])) if sequence else 0


def branching(rows):
    """A repeated instance splits nothing, and one more instance never hurts, so orders suffice."""
    return max(branching_on(rows, order) for order in permutations(instances(rows)))


def vc(rows):
    return max(
        size
        for size in range(len(instances(rows)) + 1)
        for chosen in combinations(instances(rows), size)
        if len({tuple(row[x] for x in chosen) for row in rows}) == 2**size
    )
