"""Sets of concepts as Python integers, and their cells at each instance, however many labels it has."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from registry.classes import ConceptClass
from registry.classes.arrays import Codes
from registry.measures.bitsets import bitset, members
from registry.measures.search import OutOfTime
from registry.measures.shattering.columns import Columns

_MASKS = 32
"""How many of an instance's labels get a stored mask. The rest are found by scanning."""
_ENTRY_BYTES = 200
"""What a memo table spends on an entry, besides the bits of its key."""


class Meter(Protocol):
    """What a search may spend. A `Search` is one."""

    memory: int

    def tick(self) -> None:
        """Raise `OutOfTime` when it is spent."""


Split = tuple[int, list[int], int]
"""An instance, its cells of two concepts or more, largest first, and the number of single concepts."""


class _Column(NamedTuple):
    masks: list[int]
    rest: int
    """The concepts whose label has no mask."""
    largest_in_rest: int


class Splitter:
    """Splits sets of a table's rows. Bit i stands for row i, and `instances` must tell a set's rows apart."""

    def __init__(self, table: Codes, instances: list[int], meter: Meter) -> None:
        self.table = table
        self.instances = instances
        self.meter = meter
        self.everything = (1 << len(table)) - 1
        self._columns: dict[int, _Column] = {}
        self._set_bytes = len(table) // 7 + _ENTRY_BYTES
        self._kept = 0

    @classmethod
    def of(cls, concepts: ConceptClass, meter: Meter) -> "Splitter":
        """For a whole class, with one instance for each way to split it."""
        return cls(concepts.table, Columns(concepts, meter.tick).instances, meter)

    def cells(self, concepts: int, instance: int, least: int = 2) -> list[int]:
        """The cells with at least `least` concepts, largest first. See `every_cell` for single ones."""
        self.meter.tick()
        masks, rest, largest_in_rest = self._columns.get(instance) or self._column(instance)
        cells = [cell for mask in masks if (cell := concepts & mask).bit_count() >= least]
        if largest_in_rest >= least:
            cells += self._scan(concepts & rest, instance, least)
        cells.sort(key=int.bit_count, reverse=True)
        return cells

    def every_cell(self, concepts: int, instance: int, least: int = 1) -> Iterator[int]:
        """As `cells`, but single concepts, which may be very many, are made only when they are reached."""
        cells = self.cells(concepts, instance, max(least, 2))
        yield from cells
        if least <= 1:
            for row in members(concepts - sum(cells)):
                self.meter.tick()
                yield 1 << row

    def split(self, concepts: int, instance: int) -> tuple[list[int], int]:
        """The cells of two concepts or more, largest first, and the number of single ones."""
        cells = self.cells(concepts, instance)
        return cells, (concepts - sum(cells)).bit_count()

    def splits(self, concepts: int, instances: Iterable[int]) -> list[Split]:
        """Each different way in which these instances split a set."""
        found: dict[frozenset[int], Split] = {}
        held = 0
        for instance in instances:
            cells, singles = self.split(concepts, instance)
            if len(cells) + singles > 1:
                found.setdefault(frozenset(cells), (instance, cells, singles))
                self.need(held := held + len(cells))
        return list(found.values())

    def label(self, cell: int, instance: int) -> int:
        """The label that a cell of this instance gives it."""
        return int(self.table.item(cell.bit_length() - 1, instance))

    def by_label(self, cells: Iterable[int], instance: int) -> list[tuple[int, int]]:
        """Cells of this instance as (label, cell), labels ascending."""
        return sorted((self.label(cell, instance), cell) for cell in cells)

    def parting(self, concepts: int) -> int:
        """An instance that splits a set of two concepts or more."""
        first, last = (concepts & -concepts).bit_length() - 1, concepts.bit_length() - 1
        differ = self.table[first, self.instances] != self.table[last, self.instances]
        return self.instances[int(differ.argmax())]

    def keep(self, sets: int = 1) -> None:
        """Count sets that go into a memo table. The search ends when they fill its memory."""
        self._kept += sets
        self.need(0)

    def need(self, sets: int) -> None:
        """End the search unless there is room to work on this many more sets."""
        if (self._kept + 2 * sets) * self._set_bytes > self.meter.memory:
            raise OutOfTime

    def _column(self, instance: int) -> _Column:
        column = np.ascontiguousarray(self.table[:, instance])
        labels, sizes = np.unique(column, return_counts=True)
        order = np.argsort(-sizes, kind="stable")
        masked = min(_MASKS, int((sizes > 1).sum())) if len(labels) > _MASKS else len(labels)
        masks = [bitset(column == label) for label in labels[order[:masked]]]
        largest = int(sizes[order[masked:]].max(initial=0))
        self._columns[instance] = _Column(masks, self.everything - sum(masks), largest)
        return self._columns[instance]

    def _scan(self, concepts: int, instance: int, least: int) -> Iterator[int]:
        rows_by_label: dict[int, list[int]] = {}
        rows = list(members(concepts))
        for row, label in zip(rows, self.table[rows, instance].tolist(), strict=True):
            rows_by_label.setdefault(label, []).append(row)
        large = [group for group in rows_by_label.values() if len(group) >= least]
        self.need(len(large))
        for group in large:
            self.meter.tick()
            yield sum(1 << row for row in group)
