"""Orders of the instances that force a number of mistakes, found without enumerating orders."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from operator import attrgetter

from registry.measures.shattering.goals import Goal, GoalGraph
from registry.measures.shattering.trees import Trees
from registry.measures.unwinding import Call, unwind

Conflict = frozenset[Goal]
"""Goals that no single order meets."""

_HASTY_CONFLICTS = 20
_urgency = attrgetter("urgency")


class _GaveUp(Exception):
    pass


def forcing_order(trees: Trees, mistakes: int, memory: int) -> list[int] | None:
    """Columns that, followed by all the others, force this many mistakes; None if no order does."""
    if not trees.shatters(trees.columns.everything, mistakes):
        return None
    with suppress(_GaveUp):
        if (order := _OrderSearch(trees, memory, hasty=True).run(mistakes)) is not None:
            return order
    return _OrderSearch(trees, memory, hasty=False).run(mistakes)


class _OrderSearch:
    """A depth-first search over the next instance that learns, from each failure, which goals were to blame.

    It plays only the `moves` of goals. An order that meets some goals holds a tree of mistakes for each.
    Before the first round in which one of these trees branches, each tree's concepts agree, so those rounds
    can be dropped. Hence goals are in conflict if each move of each of them leads to a conflict among what
    becomes of them. Moves of the other goals need not be tried, and a conflict that the last move did not
    touch was there before it.
    """

    def __init__(self, trees: Trees, memory: int, hasty: bool) -> None:
        self._trees, self._memory = trees, memory
        self._graph = GoalGraph(trees, hasty)
        self._patience = _HASTY_CONFLICTS if hasty else math.inf
        self._conflicts: dict[Goal, list[Conflict]] = {}
        """Each is filed under its least urgent goal, which is as a rule the rarest."""
        self._met: set[tuple[Goal, ...]] = set()
        self._bytes = 0

    def run(self, mistakes: int) -> list[int] | None:
        start = self._graph.due(self._trees.columns.everything, mistakes)
        assert start is not None
        outcome = unwind(self._meet(start))
        return outcome[::-1] if isinstance(outcome, list) else None

    def _meet(self, goals: Collection[Goal]) -> Call[list[int] | Conflict]:
        """The columns that meet the goals, last first, or a conflict among the goals."""
        if not goals:
            return []
        present = frozenset(goals)
        for goal in goals:
            for conflict in self._conflicts.get(goal, ()):
                if conflict <= present:
                    return conflict
        blamed = [min(goals, key=_urgency)]
        probed = False
        for column in self._moves(blamed):
            self._keep_limits()
            origins = self._play(blamed, goals, column)
            if isinstance(origins, Goal):
                culprits = {origins}
            else:
                outcome: list[int] | Conflict = yield self._meet(origins)
                if isinstance(outcome, list):
                    outcome.append(column)
                    return outcome
                if outcome <= present:
                    return outcome
                if not probed and (smaller := (yield self._probe(goals))):
                    return smaller  # type: ignore[no-any-return]
                probed, culprits = True, {origins[goal] for goal in outcome}
            blamed += sorted(culprits.difference(blamed), key=_urgency)
        return self._learn(frozenset(blamed))

    def _moves(self, blamed: list[Goal]) -> Iterator[int]:
        """Each move of each goal once, the most urgent goal first, while the list grows."""
        done: set[Goal] = set()
        tried: set[int] = set()
        while len(done) < len(blamed):
            done.add(goal := min((goal for goal in blamed if goal not in done), key=_urgency))
            for column in self._graph.moves(goal):
                if column not in tried:
                    tried.add(column)
                    yield column

    def _play(self, blamed: list[Goal], goals: Collection[Goal], column: int) -> dict[Goal, Goal] | Goal:
        """Each goal after a column, with the goal that it came from; or a goal that the column ruins.

        Goals that are blamed already go first, which keeps conflicts small.
        """
        after = self._graph.after
        for goal in blamed:
            if after(goal, column) is None:
                return goal
        origins = {}
        for goal in goals:
            if (heirs := after(goal, column)) is None:
                return goal
            for heir in heirs:
                origins[heir] = goal
        return origins

    def _probe(self, goals: Collection[Goal]) -> Call[Conflict | None]:
        """Look for a conflict in each goal alone, then beside the most urgent. Small ones recur the most."""
        first, *others = sorted(goals, key=_urgency)
        for few in [(first,), *((goal,) for goal in others), *((first, goal) for goal in others)]:
            if len(few) < len(goals) and few not in self._met:
                outcome: list[int] | Conflict = yield self._meet(few)
                if not isinstance(outcome, list):
                    return outcome
                self._met.add(few)
                self._bytes += 150
        return None

    def _learn(self, conflict: Conflict) -> Conflict:
        self._patience -= 1
        if self._patience < 0:
            raise _GaveUp
        self._conflicts.setdefault(max(conflict, key=_urgency), []).append(conflict)
        self._bytes += 300 + 100 * len(conflict)
        return conflict

    def _keep_limits(self) -> None:
        self._trees.tick()
        if self._bytes + self._graph.bytes() > self._memory:
            self._graph.forget()
            self._conflicts.clear()
            self._met.clear()
            self._bytes = 0
