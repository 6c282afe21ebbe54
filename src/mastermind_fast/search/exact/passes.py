"""The passes of a search: narrow drafts, which find good trees early, and then the whole width."""

from enum import Enum, auto
from typing import NamedTuple

DRAFTS = (1, 2, 4, 8, 16, 32, 64, 256)  # the widths of the passes before the last
QUICK_DRAFTS = (3,)  # where a proof is in reach, and nobody waits for the trees on the way
_DRAFT_PAYS_FROM = 1300  # guesses; on a smaller board the quick draft costs more than it saves
_ALWAYS_UP_TO = 4  # the widest draft that is made whatever the others gained
_PAYS_ONE_IN = 2000
_LEAST_SCALE = 8  # so that a cluster's charge for a task is small beside the task


class Aim(Enum):
    DRAFT = auto()  # a better tree; a wider pass is to follow
    BEST = auto()  # the best tree of its width
    BOUND = auto()  # a higher lower bound, as time is nearly up


class Pass(NamedTuple):
    width: int  # 0 for no limit
    openers: int  # the width at a branching node
    aim: Aim
    task_scale: int  # how many times the usual work a task should have

    def has_paid(self, before: int | None, after: int | None) -> bool:
        """Whether a draft gained enough on the total for a wider one to be worth its time before a proof.

        The narrowest are cheap, and may gain nothing on the trees of a checkpoint.
        """
        if self.width < _ALWAYS_UP_TO or before is None or after is None:
            return True
        return (before - after) * _PAYS_ONE_IN >= before

    def __str__(self) -> str:
        return f"width {self.width}" if self.width else "all guesses"


def plan_passes(width: int, guesses: int, quick: bool, cluster_workers: int | None) -> list[Pass]:
    """A cluster's tasks grow with its workers, so that its scheduler meets them at a steady rate."""
    scale = max(_LEAST_SCALE, cluster_workers) if cluster_workers else 1
    quick_widths = QUICK_DRAFTS if width or guesses >= _DRAFT_PAYS_FROM else ()
    widths = quick_widths if quick else DRAFTS
    drafts = [draft for draft in widths if draft < (width or guesses)]
    return [*(Pass(draft, width, Aim.DRAFT, scale) for draft in drafts), Pass(width, width, Aim.BEST, scale)]
