"""The tuned kernels, by the ability that they serve. One is compiled only when a game uses it."""

from ...model.scorings.scoring import Scoring
from ..arrays import GameTables
from .counts import BlackTables, BlackWhiteTables, TotalTables
from .marks import MarkTables
from .stored import PlainTables


def tables_class(scoring: Scoring) -> type[GameTables]:
    tuned = {
        BlackWhiteTables: scoring.splits_by_multiset,
        BlackTables: scoring.counts_only_places,
        TotalTables: scoring.counts_only_colours,
        MarkTables: scoring.marks_each_place,
    }
    return next((kind for kind, applies in tuned.items() if applies), PlainTables)
