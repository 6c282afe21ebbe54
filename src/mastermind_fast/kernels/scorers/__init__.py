"""The tuned kernels of each scoring. One is compiled only when a game uses it."""

from ..arrays import GameTables
from .black_white import BlackWhiteTables

TABLES: dict[str, type[GameTables]] = {"black-white": BlackWhiteTables}
