"""Splitting candidates by one guess at a time."""

from ..jit.decorators import generic, inline, kernel
from .arrays import CodeList, GameTables, Scratch, as_int
from .scoring import count_colours, score_pair, stored_pair


@inline
def score_members(tables: GameTables, guess: int, members: CodeList, scratch: Scratch) -> None:
    """Put each candidate's feedback id in `scratch.ids`."""
    if len(tables.matrix):
        for index, secret in enumerate(members):
            scratch.ids[index] = stored_pair(tables, guess, secret)
    else:
        count_colours(tables, guess, scratch.counts)
        for index, secret in enumerate(members):
            scratch.ids[index] = score_pair(tables, guess, scratch.counts, secret)


@kernel(compact=True)
def split(tables: GameTables, guess: int, members: CodeList, starts: CodeList, scratch: Scratch) -> None:
    """Sort candidates by feedback, stably. Part f then runs from starts[f] to starts[f + 1].

    `starts` has two more entries than there are feedback ids.
    """
    score_members(tables, guess, members, scratch)
    sort_by_id(tables, members, starts, scratch)


@inline
def sort_by_id(tables: GameTables, members: CodeList, starts: CodeList, scratch: Scratch) -> None:
    """`split`, once `scratch.ids` has the feedback."""
    for id_ in range(tables.feedbacks + 2):
        starts[id_] = 0
    for index, secret in enumerate(members):
        scratch.spare[index] = secret
        starts[scratch.ids[index] + 2] += 1
    for id_ in range(tables.feedbacks):
        starts[id_ + 2] += starts[id_ + 1]
    for index in range(len(members)):
        id_ = scratch.ids[index] + 1
        members[starts[id_]] = scratch.spare[index]
        starts[id_] += 1


@generic
def count_clashes(tables: GameTables, guess: int, members: CodeList, enough: int, scratch: Scratch) -> int:
    """A candidate's clashes, counted up to `enough`."""
    if not len(tables.matrix):
        count_colours(tables, guess, scratch.counts)
    seen = clashes = 0
    for secret in members:
        if secret == guess:  # the win clashes with nothing, and would be the 65th bit on ten pegs
            continue
        if len(tables.matrix):
            id_ = as_int(stored_pair(tables, guess, secret))
        else:
            id_ = score_pair(tables, guess, scratch.counts, secret)
        clashes += seen >> id_ & 1
        seen |= 1 << id_
        if clashes >= enough:
            break
    return clashes


@kernel(compact=True)
def fewest_clashes(tables: GameTables, members: CodeList, enough: int, scratch: Scratch) -> tuple[int, int]:
    """The first candidate with the fewest clashes, if any has fewer than `enough`, and that number.

    A clash is a candidate whose feedback an earlier one gave too. A guess with none is a perfect split.
    """
    best = -1
    for guess in members:
        clashes = count_clashes(tables, guess, members, enough, scratch)
        if clashes < enough:
            best, enough = as_int(guess), clashes
            if not clashes:
                break
    return best, enough
