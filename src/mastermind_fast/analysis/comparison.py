"""What measuring gives: the figures of one player, and of several on the same secrets."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import MastermindError, plural, quote
from ..exports import public, short_repr
from ..formats.files import Source
from ..game import Game
from .players import LOST


@public
@dataclass(frozen=True, eq=False)
class Evaluation:
    """How a player did. A figure that too few wins cannot give is not a number.

    Attributes:
        average: The guesses that a game took. It and the next three are over the games won.
        error: The standard error of the average, and 0 if `is_exhaustive`.
        worst: The most guesses that a game took.
        distribution: The games won in 1, 2, ... guesses.
        failures: The games not won in `max_guesses`.
        seconds: By the clock, with any compiling.
        guess_counts: The guesses of each game, and -1 for a failure.
        rule: The rule that played, if the player was one.
        is_exhaustive: Whether each secret was played once by default, so that the average goes by weight.
    """

    average: float
    error: float
    worst: int
    distribution: tuple[int, ...]
    failures: int
    seconds: float
    guess_counts: NDArray[np.int64] = field(repr=False)
    rule: str | None = field(default=None, repr=False)
    is_exhaustive: bool = field(default=False, repr=False)

    __repr__ = short_repr

    def _repr_html_(self) -> str:
        rows = (f"<tr><td>{at}</td><td>{games:,}</td></tr>" for at, games in enumerate(self.distribution, 1))
        return (
            f"<p><b>Evaluation</b> of {plural(len(self.guess_counts), 'game')}: average {self.average:.4f} "
            f"&plusmn; {self.error:.4f}, worst {self.worst}, {plural(self.failures, 'failure')}</p>"
            f"<table><tr><th>guesses</th><th>games</th></tr>{''.join(rows)}</table>"
        )


@public
@dataclass(frozen=True, eq=False)
class Comparison:
    """How several players did on the same secrets. `found[name]` is the `Evaluation` of one.

    Iterating gives a dict for each player, so `pandas.DataFrame(found)` is its table. The keys are `player`,
    `average`, `error`, `worst`, `failures` and `seconds`, and the `difference` from the first player, with
    its `difference_error`.

    Attributes:
        game: The game that was played.
        evaluations: By name, in the order given.
        max_guesses: A game that was not won in so many is a failure.
        boards: How many secrets a game had.
    """

    game: Game
    evaluations: dict[str, Evaluation]
    max_guesses: int
    boards: int

    def __getitem__(self, name: str) -> Evaluation:
        return self.evaluations[name]

    def __contains__(self, name: object) -> bool:
        return name in self.evaluations

    def __len__(self) -> int:
        return len(self.evaluations)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for name, one in self.evaluations.items():
            row = {key: getattr(one, key) for key in ("average", "error", "worst", "failures", "seconds")}
            mean, error = self.difference(name, self._first)
            yield {"player": name, **row, "difference": mean, "difference_error": error}

    def difference(self, first: str, second: str) -> tuple[float, float]:
        """The mean of the guesses of `first` less those of `second`, game by game, and its standard error.

        A failure counts as `max_guesses` + 1. If each secret was played once by default, the mean goes by
        weight and the error is 0.

        >>> mm.compare(mm.Game(3, 4), {"a": "first", "b": "minimax"}).difference("a", "b")
        (0.53125, 0.0)
        """
        gaps = self._costs(first) - self._costs(second)
        return mean_and_error(gaps, self._weights, self[first].is_exhaustive or first == second)

    def plot(self, path: Source) -> None:
        """Draw each player's distribution, and its difference from the first, to `path`: .png, .svg or .pdf.

        >>> mm.compare(mm.Game(2, 3), {"a": "first", "b": "minimax"}).plot("players.svg")
        """
        from ..plots import draw_comparison

        games = {name: np.maximum(one.guess_counts, 0) for name, one in self.evaluations.items()}
        shares = [np.bincount(counts, self._weights) for counts in games.values()]
        draw_comparison(self._title, list(self), [100 * some / some.sum() for some in shares], path)

    def __repr__(self) -> str:
        cells = self._cells()
        first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
        lines = ("  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in cells)
        return "\n".join([self._title, *map(str.rstrip, lines), *self._notes()])

    def _repr_html_(self) -> str:
        rows = (
            f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in row)}</tr>"
            for tag, row in zip(["th", *["td"] * len(self)], self._cells(), strict=True)
        )
        notes = "".join(f"<p>{escape(note)}</p>" for note in self._notes())
        return f"<p><b>Comparison</b> on {escape(self._title)}</p><table>{''.join(rows)}</table>{notes}"

    @property
    def _first(self) -> str:
        return next(iter(self.evaluations))

    @property
    def _weights(self) -> NDArray[np.int64] | None:
        """Secrets that were drawn have had their weights already."""
        return self.game.weights if self[self._first].is_exhaustive else None

    @property
    def _title(self) -> str:
        one = self[self._first]
        games = plural(len(one.guess_counts), "secret" if one.is_exhaustive else "game")
        how = f" on {self.boards:,} boards" * (self.boards > 1) + ", by weight" * (self._weights is not None)
        return f"{self.game.notation.title}: {'all ' * one.is_exhaustive}{games}{how}"

    def _costs(self, name: str) -> NDArray[np.int64]:
        if not isinstance(name, str) or name not in self:
            raise MastermindError(
                f"there is no player {quote(name)}: choose from {', '.join(self.evaluations)}"
            )
        counts = self[name].guess_counts
        return np.where(counts == LOST, self.max_guesses + 1, counts) if self[name].failures else counts

    def _cells(self) -> list[list[str]]:
        def figure(mean: float, error: float, sign: str = "") -> str:
            return "-" if math.isnan(mean) else f"{mean:{sign}.4f}" + f" +/- {error:.4f}" * (error > 0)

        rows = [
            [
                row["player"],
                figure(row["average"], row["error"]),
                str(row["worst"] or "-"),
                f"{row['failures']:,}",
                figure(row["difference"], row["difference_error"], "+") if index else "",
            ]
            for index, row in enumerate(self)
        ]
        return [["player", "average", "worst", "failures", f"less {self._first}" * (len(self) > 1)], *rows]

    def _notes(self) -> list[str]:
        note = f"A failure counts in no average, and as {self.max_guesses + 1:,} guesses in a difference."
        return [note] if any(one.failures for one in self.evaluations.values()) else []


def mean_and_error(
    values: NDArray[np.int64], weights: NDArray[np.int64] | None, is_exact: bool
) -> tuple[float, float]:
    """With the standard error. A figure that too few values cannot give is not a number."""
    if not len(values):
        return math.nan, math.nan
    weights = np.ones_like(values) if weights is None else weights
    error = float(values.std(ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else math.nan
    return int(weights @ values) / int(weights.sum()), 0.0 if is_exact else error
