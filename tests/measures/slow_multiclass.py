"""The multiclass dimensions, straight from their definitions. A class is a frozenset of rows."""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product


def rows_of(concepts):
    return frozenset(map(tuple, concepts.table.tolist()))


def domain(rows):
    return range(len(next(iter(rows))))


def cells(rows, x):
    return [frozenset(row for row in rows if row[x] == y) for y in sorted({row[x] for row in rows})]


def splits(rows):
    return [parts for x in domain(rows) if len(parts := cells(rows, x)) > 1]


def rank(values, guesses=1):
    top = sorted(values, reverse=True)
    return max(top[0], top[guesses] + 1) if len(top) > guesses else top[0]


def fractional(values):
    top = sorted(values, reverse=True)
    return max(Fraction(k - 1 + sum(top[:k]), k) for k in range(1, len(top) + 1))


def largest(rows, holds, tuples=combinations):
    """The most instances on whose projection the property holds."""
    return max(
        size
        for size in range(len(domain(rows)) + 1)
        for chosen in tuples(domain(rows), size)
        if holds({tuple(row[x] for x in chosen) for row in rows})
    )


def opposite(patterns):
    return [(f, g) for f, g in product(patterns, repeat=2) if all(a != b for a, b in zip(f, g, strict=True))]


def natarajan(rows):
    return largest(
        rows, lambda seen: any(set(product(*zip(f, g, strict=True))) <= seen for f, g in opposite(seen))
    )


def natarajan_threshold(rows):
    def chain(seen):
        return any(all(f[:i] + g[i:] in seen for i in range(len(f))) for f, g in opposite(seen))

    return largest(rows, chain, permutations)


def graph(rows):
    def shattered(seen):
        return any(len({tuple(map(int.__eq__, f, row)) for row in seen}) == 2 ** len(f) for f in seen)

    return largest(rows, shattered)


def ds(rows):
    def has_neighbours(p, seen):
        differences = [[i for i in range(len(p)) if p[i] != q[i]] for q in seen]
        return all([i] in differences for i in range(len(p)))

    def pseudo_cube(seen):
        while (kept := {p for p in seen if has_neighbours(p, seen)}) != seen:
            seen = kept
        return bool(seen)

    return largest(rows, pseudo_cube)


def recursion(choose, combine):
    @cache
    def value(rows):
        return choose((combine([value(cell) for cell in parts]) for parts in splits(rows)), default=0)

    return value


littlestone = recursion(max, rank)
randomized_littlestone = recursion(max, fractional)
self_directed = recursion(min, rank)
list_littlestone_2 = recursion(max, lambda values: rank(values, guesses=2))


def sequential_graph(rows):
    pairs = sorted({(x, row[x]) for row in rows for x in domain(rows)})
    return littlestone(frozenset(tuple(row[x] == y for x, y in pairs) for row in rows))


@cache
def branching_on(rows, sequence, guesses=1):
    if not sequence:
        return 0
    return rank([branching_on(cell, sequence[1:], guesses) for cell in cells(rows, sequence[0])], guesses)


def best_order(rows):
    return min(branching_on(rows, order) for order in permutations(domain(rows)))


@cache
def bandit_littlestone(rows):
    return max(
        (min(1 + bandit_littlestone(rows - cell) for cell in parts) for parts in splits(rows)), default=0
    )


@cache
def bandit_on(rows, sequence):
    if not sequence:
        return 0
    return min(
        max(bandit_on(cell, sequence[1:]), 1 + bandit_on(rows - cell, sequence[1:]) if cell != rows else 0)
        for cell in cells(rows, sequence[0])
    )
