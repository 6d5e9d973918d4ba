"""Sets of instances on which every choice between two sides is open: the search behind N and G."""

from itertools import combinations

from registry.measures.splitting.splitter import Splitter

Sides = tuple[int, list[int]]
"""An instance, with disjoint sets of concepts from which to take two."""


def shattered(splitter: Splitter, candidates: list[Sides], size: int) -> list[tuple[int, int, int]] | None:
    """`size` of the candidates, each as (instance, side, side), such that one side of each always meet."""

    def extend(cells: list[int], rest: list[Sides], left: int) -> list[tuple[int, int, int]] | None:
        least, viable = 1 << left - 1, []
        for instance, sides in rest:
            large = [side for side in sides if covers(side, cells, least)]
            if len(large) > 1:
                viable.append((instance, large))
        splitter.need(2 * len(cells))
        for position, (instance, sides) in enumerate(viable[: max(0, len(viable) - left + 1)], start=1):
            for one, other in combinations(sides, 2):
                if left == 1:
                    return [(instance, one, other)]
                tick()
                halves = sorted((cell & side for cell in cells for side in (one, other)), key=int.bit_count)
                if found := extend(halves, viable[position:], left - 1):
                    return [(instance, one, other), *found]
        return None

    def covers(side: int, cells: list[int], least: int) -> bool:
        tick()
        return all((side & cell).bit_count() >= least for cell in cells)

    tick = splitter.meter.tick
    return extend([splitter.everything], candidates, size)


def sides_for(splitter: Splitter, size: int) -> list[Sides]:
    """Each instance's cells that are large enough to be a side in a shattered set of this size."""
    if size == 1:  # any two cells will do, and there may be very many
        instance = splitter.parting(splitter.everything)
        cells = splitter.every_cell(splitter.everything, instance)
        return [(instance, [next(cells), next(cells)])]
    found, held = [], 0
    for instance in splitter.instances:
        found.append((instance, splitter.cells(splitter.everything, instance, 1 << size - 1)))
        splitter.need(held := held + len(found[-1][1]))
    return found
