"""What a report is about, read once for all its parts."""

from dataclasses import dataclass, replace

import pandas as pd

from registry.analysis.leaderboard import leaderboard
from registry.analysis.worst_cases import Measurements
from registry.filters import Filters
from registry.store.database import Database


@dataclass(frozen=True)
class Survey:
    database: Database
    filters: Filters
    measured: Measurements
    boards: pd.DataFrame

    @classmethod
    def read(cls, database: Database, filters: Filters) -> "Survey":
        filters = without_collections(filters)
        measured = Measurements.read(database, filters)
        return cls(database, filters, measured, leaderboard(measured))


def without_collections(filters: Filters) -> Filters:
    """The atlas stays out unless it is named: `*` matches no class of a collection."""
    return replace(filters, classes=filters.classes or ("*",))
