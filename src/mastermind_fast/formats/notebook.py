"""A strategy's summary in a notebook."""

from html import escape

from ..model.tree import GameTree


def summary(played: GameTree) -> str:
    """Under weights, the bars show chances."""
    masses, is_weighted = played.masses, played.spec.weights is not None
    table = [_row("th", "guesses", "secrets", "chance" if is_weighted else None, "")]
    for guesses, (count, mass) in enumerate(zip(played.distribution, masses, strict=True), 1):
        bar = f'<div style="background:#4878a8;height:0.8em;width:{200 * mass / max(masses):.0f}px"></div>'
        table.append(
            _row("td", guesses, f"{count:,}", f"{mass / sum(masses):.2%}" if is_weighted else None, bar)
        )
    mass_of_all = f"mass {sum(masses):,}, " if is_weighted else ""
    return (
        f"<p><b>Strategy</b> for <code>{escape(repr(played.spec))}</code>: "
        f"opener <code>{escape(played.opener)}</code>, total {played.total:,}, {mass_of_all}"
        f"average {played.average:.4f}, worst {played.worst}{played.proof_note}</p>"
        f"{f'<p>{escape(played.claim)}</p>' if played.claim else ''}"
        f"<table>{''.join(table)}</table>"
    )


def _row(tag: str, *cells: object) -> str:
    return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells if cell is not None)}</tr>"
