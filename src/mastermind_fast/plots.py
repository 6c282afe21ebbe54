"""Pictures, drawn with matplotlib (the extra `plot`)."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import checks
from .errors import MastermindError, quote
from .formats.files import Source, check_target, name_of, writing
from .game import Game, spec_of
from .strategy import Strategy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from numpy.typing import NDArray

__all__ = ["check", "distributions", "partitions"]

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")
MAX_OPENERS = 24
MAX_FEEDBACKS = 65  # as many as black and white has on ten pegs
LARGEST_PARTS = 16
MOST_LABELLED = 60  # bars


def check(path: Source) -> str:
    """Refuse, before the work, a picture that could not be drawn after it. Nothing is written.

    Args:
        path: The file. It ends with .png, .svg, .pdf or .jpg.

    Returns:
        The picture's format.

    >>> mm.plots.check("rules.svg")
    'svg'
    """
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise MastermindError(
            "pictures need matplotlib, the extra `plot`: run `pip install matplotlib`"
        ) from None
    check_target(path)
    if (suffix := Path(path).suffix.lower()[1:]) not in FORMATS:
        raise MastermindError(
            f"cannot tell a picture format from {name_of(path, 'output')}: end it with .png, .svg or .pdf"
        )
    return suffix


def distributions(strategies: Mapping[str, Strategy], path: Source) -> None:
    """Draw how many secrets each strategy finds in 1, 2, ... guesses, side by side.

    Args:
        strategies: By the names that the legend shows. The title is that of the first one's game.
        path: The file.

    >>> mm.plots.distributions({"minimax": mm.solve(mm.Game(2, 3))}, "rules.svg")
    """
    given = list(strategies.values()) if isinstance(strategies, Mapping) else []
    if not (given and all(isinstance(strategy, Strategy) for strategy in given)):
        raise MastermindError(f"expected a mapping from names to strategies, not {quote(strategies)}")
    check(path)
    figure = _figure(8, 4.2)
    labels = [f"{name}: average {one.average:.3f}, worst {one.worst}" for name, one in strategies.items()]
    counts = [np.array([0, *strategy.distribution]) for strategy in given]
    _bars(figure, axes := figure.subplots(), given[0].game.notation.title, labels, counts, "{:,.0f}")
    axes.set_ylabel("secrets")
    _save(figure, path)


def draw_comparison(
    title: str, rows: Sequence[Mapping[str, Any]], shares: Sequence[NDArray[Any]], path: Source
) -> None:
    """For `Comparison.plot`: its rows, and each player's percentages of games, as `_bars` takes them."""
    check(path)
    heights = [4.2] + [0.9 + 0.3 * len(rows)] * (len(rows) > 1)
    figure = _figure(8, sum(heights))
    axes, *below = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    labels = [
        f"{row['player']}: "
        + (f"average {row['average']:.3f}, worst {row['worst']}" if row["worst"] else "no game won")
        + f", {row['failures']:,} lost" * bool(row["worst"] and row["failures"])
        for row in rows
    ]
    _bars(figure, axes, title, labels, shares, "{:.3g}")
    axes.set_ylabel("% of games")
    for gaps in below:
        gaps.axvline(0, color="C0", linewidth=1)
        for index, row in enumerate(rows[1:], 1):
            mean, margin = row["difference"], 2 * np.nan_to_num(row["difference_error"])
            gaps.errorbar(mean, index, xerr=margin or None, fmt="o", color=f"C{index}", capsize=3)
            gaps.text(mean, index - 0.2, f"{mean:+.3f}", ha="center", size=8)
        gaps.set_yticks(range(1, len(rows)), [row["player"] for row in rows[1:]], parse_math=False)
        spread = ", with two standard errors each way" * any(row["difference_error"] > 0 for row in rows)
        gaps.set_xlabel(_wrapped(f"guesses a game more than {rows[0]['player']}{spread}"), parse_math=False)
        gaps.set_ylim(len(rows) - 0.5, 0.3)
        gaps.margins(x=0.1)
        gaps.spines[["top", "right"]].set_visible(False)
    _save(figure, path)


def _bars(
    figure: Figure, axes: Axes, title: str, labels: list[str], series: Sequence[NDArray[Any]], form: str
) -> None:
    """Side by side. Each series has the height for lost games, and then those for 1, 2, ... guesses."""
    from matplotlib.patches import Patch

    won = np.concatenate([np.flatnonzero(heights[1:]) + 1 for heights in series]).tolist() or [1]
    step, width = 1 + (max(won) - min(won)) // 20, 0.8 / len(series)
    ticks, lost = {at: str(at) for at in range(min(won), max(won) + 1, step)}, max(won) + 1.5 * step
    crowd = len(series) * (max(won) - min(won) + 1)
    for index, heights in enumerate(series):
        counts = np.flatnonzero(heights)
        bars = axes.bar(np.where(counts, counts, lost) - 0.4 + width * (index + 0.5), heights[counts], width)
        if crowd <= MOST_LABELLED:
            axes.bar_label(bars, fontsize=7, padding=2, rotation=90 * (crowd > 18), fmt=form)
        ticks |= {lost: "lost"} if heights[0] else {}
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set_xlabel("guesses needed")
    axes.set_title(_wrapped(title), parse_math=False)
    axes.margins(y=0.12)
    axes.spines[["top", "right"]].set_visible(False)
    keys = [Patch(color=f"C{index}") for index in range(len(series))]
    columns = 2 if max(map(len, labels)) <= 48 else 1
    legend = figure.legend(keys, labels, loc="outside lower center", ncols=columns, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)


def partitions(game: Game, guesses: Iterable[str], path: Source) -> None:
    """Draw how many codes each feedback to some first guesses leaves. Of many feedbacks, the largest parts.

    Args:
        game: The game.
        guesses: Texts, the best first. The first 24 are drawn.
        path: The file.

    >>> mm.plots.partitions(mm.Game(2, 3), ["12", "11"], "openers.svg")
    """
    scoring, guesses = spec_of(game).scoring, checks.items(guesses, "a list of guesses")[:MAX_OPENERS]
    if not guesses:
        raise MastermindError("a picture needs at least one guess")
    check(path)
    sizes = np.array(
        [[parts.get(key, 0) for key in game.feedbacks] for parts in map(game.partition, guesses)]
    )
    if len(game.feedbacks) > MAX_FEEDBACKS:
        sizes = -np.sort(-sizes)[:, :LARGEST_PARTS]
        label, names = "the largest parts", [str(rank + 1) for rank in range(LARGEST_PARTS)]
    else:
        label, names = "feedback", list(map(scoring.short, range(len(game.feedbacks))))
    figure = _figure(max(8, 2 + 0.5 * len(names)), 1.6 + 0.4 * len(guesses))
    axes = figure.subplots()
    axes.imshow(np.where(sizes > 0, sizes, np.nan), cmap="Blues", aspect="auto", vmin=-0.1 * sizes.max())
    for row, column in np.argwhere(sizes):
        ink = "white" if sizes[row, column] > 0.55 * sizes.max() else "black"
        axes.text(column, row, str(sizes[row, column]), ha="center", va="center", fontsize=7, color=ink)
    slant, side = (30, "right") if max(map(len, names)) > 6 else (0, "center")
    axes.set_xticks(range(len(names)), names, size=8, parse_math=False, rotation=slant, ha=side)
    axes.set_yticks(range(len(guesses)), guesses, parse_math=False)
    axes.set(xlabel=label, ylabel="first guess, the best first")
    axes.set_title(_wrapped(f"{game.notation.title}: codes left"), parse_math=False)
    _save(figure, path)


def _wrapped(text: str) -> str:
    """Matplotlib's own wrapping reads $...$ as mathematics, even with `parse_math` off."""
    return textwrap.fill(text, 80)


def _figure(width: float, height: float) -> Figure:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def _save(figure: Figure, path: Source) -> None:
    suffix = check(path)
    with writing(path) as stream:
        figure.savefig(stream, format=suffix, dpi=120)
