"""Pictures, drawn with matplotlib (the extra `plot`)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from . import checks
from .errors import MastermindError, quote
from .formats.files import Source, check_target, name_of, writing
from .game import Game, spec_of
from .strategy import Strategy

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["check", "distributions", "partitions"]

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")
MAX_OPENERS = 24
MAX_FEEDBACKS = 65  # as many as black and white has on ten pegs
LARGEST_PARTS = 16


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
            f"cannot tell a picture format from {name_of(path)}: end it with .png, .svg or .pdf"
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
    axes, width = figure.subplots(), 0.8 / len(strategies)
    for index, (name, strategy) in enumerate(strategies.items()):
        places = np.arange(1, strategy.worst + 1) - 0.4 + width * (index + 0.5)
        label = f"{name}: average {strategy.average:.3f}, worst {strategy.worst}"
        bars = axes.bar(places, strategy.distribution, width, label=label)
        axes.bar_label(bars, fontsize=7, padding=2, rotation=90 * (len(strategies) > 2), fmt="{:,.0f}")
    axes.set_xticks(range(1, max(strategy.worst for strategy in given) + 1))
    axes.set(xlabel="guesses needed", ylabel="secrets")
    axes.set_title(given[0].game.notation.title, parse_math=False, wrap=True)
    axes.margins(y=0.12)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    _save(figure, path)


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
    slant, side = (30, "right") if max(map(len, names)) * len(names) > 100 else (0, "center")
    axes.set_xticks(range(len(names)), names, size=8, parse_math=False, rotation=slant, ha=side)
    axes.set_yticks(range(len(guesses)), guesses, parse_math=False)
    axes.set(xlabel=label, ylabel="first guess, the best first")
    axes.set_title(f"{game.notation.title}: codes left", parse_math=False, wrap=True)
    _save(figure, path)


def _figure(width: float, height: float) -> Figure:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def _save(figure: Figure, path: Source) -> None:
    suffix = check(path)
    with writing(path) as stream:
        figure.savefig(stream, format=suffix, dpi=120)
