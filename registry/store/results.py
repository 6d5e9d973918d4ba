"""Stored results as DataFrames. The number of queries never depends on the number of rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement, Connection, Select, column, func, literal_column, select, table

from registry.filters import Filters
from registry.store import classes as stored_classes
from registry.store.schema import (
    checks,
    class_names,
    class_references,
    classes,
    contests,
    dimensions,
    games,
    players,
    sequences,
)
from registry.store.selection import conditions, contest_conditions
from registry.store.statements import among

_WHOLE = (
    "sequence_id concepts instances labels features seed mistakes sequence_branching level_littlestone "
    "branching littlestone vc natarajan ds graph natarajan_threshold sequential_graph best_order "
    "self_directed bandit_littlestone list_littlestone_2"
)
_REAL = (
    "learner_loss best_loss regret minimax ld_bound b_bound natarajan_bound mistake_bound mistake_lower "
    "regret_bound regret_lower randomized_littlestone lower_bound upper_bound bound_value measured"
)
# The drivers would turn whole numbers with a NULL among them into floats, and SQLite's truths into numbers.
_TYPES = {
    **dict.fromkeys(_WHOLE.split(), "Int64"),
    **dict.fromkeys(_REAL.split(), "float64"),
    **dict.fromkeys(("exact", "holds", "is_current", "labelled"), "boolean"),
}


def frame(connection: Connection, query: Select[Any]) -> pd.DataFrame:
    """A query's rows, with the same column types on every back end."""
    result = connection.execute(query)
    names, rows = list(result.keys()), result.cursor.fetchall()
    result.close()
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return pd.DataFrame({name: _typed(name, values) for name, values in zip(names, columns, strict=True)})


def _typed(name: str, values: tuple[Any, ...]) -> Any:
    kind = _TYPES.get(name)
    if kind is None:
        return list(values) if values else pd.Series(dtype=object)
    numbers = np.array(values, dtype=np.float64)
    return numbers if kind == "float64" else pd.array(numbers, dtype=kind)  # type: ignore[call-overload]


def _view(name: str) -> Select[Any]:
    return select(literal_column("*")).select_from(table(name))


def class_summary(connection: Connection, patterns: Iterable[str] = ()) -> pd.DataFrame:
    return _by_name(connection, "class_summary", "name", patterns)


def dimension_values(connection: Connection, patterns: Iterable[str] = ()) -> pd.DataFrame:
    return _by_name(connection, "dimension_values", "class_name", patterns)


def _by_name(connection: Connection, view: str, name: str, patterns: Iterable[str]) -> pd.DataFrame:
    named = stored_classes.matching(connection, patterns)
    hashes = select(classes.c.hash).where(among(classes.c.id, set(named.values())))
    found = frame(connection, _view(view).where(column("class_hash").in_(hashes)))
    position = found[name].map({class_name: place for place, class_name in enumerate(named)})
    return found.loc[position.dropna().sort_values(kind="stable").index].reset_index(drop=True)


def sequence_summary(connection: Connection) -> pd.DataFrame:
    """The sequences that `--sequence` can name, besides the built-in ones."""
    labelled = sequences.c.labels.is_not(None).label("labelled")
    listed = select(class_names.c.name.label("class_name"), *sequences.c["name", "length"], labelled)
    listed = listed.add_columns(sequences.c.origin).where(sequences.c.origin != "played")
    joined = listed.join_from(sequences, class_names, class_names.c.class_id == sequences.c.class_id)
    return frame(connection, joined.order_by(class_names.c.id, sequences.c.id))


def game_results(connection: Connection, filters: Filters, all_versions: bool = False) -> pd.DataFrame:
    view = _view("all_game_results" if all_versions else "game_results")
    return frame(connection, _only(connection, view, filters, all_versions).order_by(column("game_id")))


def game_result(connection: Connection, game_id: int) -> pd.DataFrame:
    """The one row of a game, of whichever version."""
    return frame(connection, _view("all_game_results").where(column("game_id") == min(game_id, 2**63 - 1)))


def bound_checks(connection: Connection, filters: Filters, game_id: int | None = None) -> pd.DataFrame:
    view = _only(connection, _view("bound_checks"), filters)
    if game_id is not None:
        view = view.where(column("game_id") == game_id)
    return frame(connection, view.order_by(column("game_id"), column("role"), column("bound")))


def broken_guarantees(connection: Connection, filters: Filters) -> pd.DataFrame:
    """One row for each breach, with the game that it happened in."""
    broken = (games.c.violations > 0) & (checks.c.role == "guarantee") & ~checks.c.holds
    return frame(connection, _checks_in_context(connection, filters).where(broken).order_by(games.c.id))


def expectation_checks(connection: Connection, filters: Filters) -> pd.DataFrame:
    """One row for each game and bound in expectation."""
    query = _checks_in_context(connection, filters).add_columns(contests.c.hash.label("contest"))
    return frame(connection, query.where(checks.c.role == "expectation").order_by(games.c.id))


def guarantees(connection: Connection, filters: Filters) -> pd.DataFrame:
    """For each contest and learner, the least upper bound that the learner guaranteed there."""
    query = (
        select(*games.c["contest_id", "learner_id"], func.min(checks.c.bound_value).label("bound_value"))
        .select_from(checks.join(games).join(contests))
        .where(checks.c.role == "guarantee", checks.c.side == "upper", *conditions(connection, filters))
        .group_by(games.c.contest_id, games.c.learner_id)
    )
    return frame(connection, query)


def _checks_in_context(connection: Connection, filters: Filters) -> Select[Any]:
    return (
        select(
            checks.c.game_id,
            _oldest_name(),
            contests.c.horizon,
            _spec_of(games.c.learner_id).label("learner"),
            _spec_of(contests.c.adversary_id).label("adversary"),
            *checks.c["bound", "side", "bound_value", "measured"],
        )
        .select_from(checks.join(games).join(contests))
        .where(*conditions(connection, filters))
    )


def contest_details(connection: Connection, filters: Filters) -> pd.DataFrame:
    """The selected contests, indexed by id, each with its class's references at its horizon."""
    at_horizon = (class_references.c.class_id == contests.c.class_id) & (
        class_references.c.horizon == contests.c.horizon
    )
    query = (
        select(
            *contests.c["id", "class_id", "setting", "protocol", "horizon", "sequence_name", "sequence_id"],
            _oldest_name(),
            classes.c.loss,
            _spec_of(contests.c.adversary_id).label("adversary"),
            *[c for c in class_references.c if not c.primary_key],
            *[_exact_value(name) for name in ("level_littlestone", "branching")],
        )
        .select_from(
            contests.join(classes).outerjoin(class_references, at_horizon & (contests.c.protocol == "full"))
        )
        .where(*contest_conditions(connection, filters, all_versions=False))
    )
    return frame(connection, query).set_index("id")


def _only(
    connection: Connection, view: Select[Any], filters: Filters, all_versions: bool = False
) -> Select[Any]:
    if filters == Filters():
        return view
    selected = (
        select(games.c.id).join_from(games, contests).where(*conditions(connection, filters, all_versions))
    )
    return view.where(column("game_id").in_(selected))


def _oldest_name() -> ColumnElement[str]:
    named = select(class_names.c.name).where(class_names.c.class_id == contests.c.class_id)
    return named.order_by(class_names.c.id).limit(1).scalar_subquery().label("class_name")


def _spec_of(player_id: ColumnElement[int]) -> ColumnElement[str]:
    return select(players.c.spec).where(players.c.id == player_id).scalar_subquery()


def _exact_value(name: str) -> ColumnElement[float]:
    exact = dimensions.c.lower_fraction == dimensions.c.upper_fraction
    own = (dimensions.c.class_id == contests.c.class_id) & (dimensions.c.dimension == name)
    return select(func.min(dimensions.c.lower_bound)).where(own, exact).scalar_subquery().label(name)
