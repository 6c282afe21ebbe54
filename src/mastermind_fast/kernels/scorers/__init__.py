"""The tuned kernels of each scoring. One is compiled only when a game uses it."""

from ..arrays import GameTables
from .by_place import ByPlaceTables
from .counts import BlackTables, BlackWhiteTables, TotalTables

TABLES: dict[str, type[GameTables]] = {
    "black-white": BlackWhiteTables,
    "black": BlackTables,
    "total": TotalTables,
    "by-place": ByPlaceTables,
}
