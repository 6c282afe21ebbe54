"""How the assistant shows the codes that are left, and the rows that may be wrong."""

from collections.abc import Sequence

from ...errors import plural
from ...model.history import Row, describe, describe_unlisted, mends, other_scoring, unlisted_fits
from ...model.spec import GameSpec
from ...play.advising import Chance
from ..terminal import WIDTH, sentence


def percent(chance: float) -> str:
    """No rounding makes a code seem impossible, or certain."""
    if 0 < chance < 0.0001:
        return "<0.01%"
    return ">99.99%" if 0.9999 < chance < 1 else f"{chance:.2%}"


def codes_left(count: int, few: Sequence[str] | None) -> str:
    return f"{plural(count, 'code')} left{': ' + ', '.join(few) if few else ''}."


def show_chances(chances: Sequence[Chance]) -> None:
    cells = [f"{one.code} {percent(one.chance):>7}" for one in chances]
    width = max(map(len, cells)) + 3
    step = max(1, (WIDTH + 1) // width)
    for start in range(0, len(cells), step):
        print("  " + "".join(cell.ljust(width) for cell in cells[start : start + step]).rstrip())


def unlisted_remark(spec: GameSpec, rows: Sequence[Row], *, is_won: bool) -> str:
    remark = sentence(describe_unlisted(spec, unlisted_fits(spec, rows)))
    return remark if is_won else f"{remark} Check the rows, or go on among the allowed words."


def suspect_rows(spec: GameSpec, rows: Sequence[Row], verdict: str) -> list[str]:
    """The rows of a history that no code is known to fit, with the feedback that would mend each."""
    if is_listable := spec.codebook.is_listable:
        fixes = mends(spec, rows)
    else:
        from ...search.sampling.drawing import found_mends

        fixes = found_mends(spec, rows)
    unmarked = "Two or more rows are wrong:" if is_listable else "Check the rows:"
    lines = [f"{verdict} {'One of the marked rows may be wrong:' if fixes else unmarked}"]
    for index, row in enumerate(rows):
        fits = ", ".join(map(spec.scoring.short, fixes.get(index, ())))
        lines.append(f"{index + 1:3}  {describe(spec, [row])}" + (f"  <- would fit: {fits}" if fits else ""))
    if is_listable and (advice := other_scoring(spec, rows)):
        lines.append(sentence(advice))
    return lines
