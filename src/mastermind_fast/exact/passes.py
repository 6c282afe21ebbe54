"""The passes of a search: narrow drafts, which find good trees early, and then the whole width."""

from typing import NamedTuple

DRAFTS = (1, 2, 4, 8, 16, 32, 64, 256)  # the widths of the passes before the last
QUICK_DRAFTS = (3,)  # where a proof is in reach, and nobody waits for the trees on the way
_CROWD = 16  # a cluster charges for each task, so with fewer workers than this, tasks grow in proportion


class Pass(NamedTuple):
    width: int  # 0 for no limit
    openers: int  # the width at a fork
    draft: bool  # whether a wider pass is to follow
    task_scale: int  # how many times the usual work a task should have

    def __str__(self) -> str:
        return f"width {self.width}" if self.width else "all guesses"


def plan_passes(width: int, guesses: int, quick: bool, cluster_workers: int | None) -> list[Pass]:
    scale = max(1, _CROWD // cluster_workers) if cluster_workers else 1
    drafts = [draft for draft in (QUICK_DRAFTS if quick else DRAFTS) if draft < (width or guesses)]
    return [*(Pass(draft, width, True, scale) for draft in drafts), Pass(width, width, False, scale)]
