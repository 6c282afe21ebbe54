"""Splitting candidates by one guess at a time, and writing the tree that grows from that."""

from ..jit.decorators import generic, inline, kernel
from ..model.tree import DEPTH, FEEDBACK, GUESS, SIZE, WINS
from .arrays import CodeList, GameTables, Int, Ints, Scratch, as_int
from .parts import count_colours, score_pair, stored_pair

# Splitting candidates by one guess at a time.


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


# Writing a tree in preorder, from a stack of pending positions.
#
# A pending position is a row of four: its start and stop among the candidates, feedback id and depth.


@inline
def push_position(pending: Ints, count: int, start: int, stop: int, feedback: int, depth: int) -> int:
    """Stack a position, unless it is empty. Return the new count."""
    pending[count, 0], pending[count, 1], pending[count, 2], pending[count, 3] = start, stop, feedback, depth
    return count + (stop > start)


@inline
def push_parts(
    tables: GameTables, starts: CodeList, offset: int, depth: int, pending: Ints, count: int
) -> int:
    """Stack the parts of a split, but for the win, so that the lowest feedback id comes off first."""
    for id_ in range(tables.feedbacks - 2, -1, -1):
        count = push_position(pending, count, offset + starts[id_], offset + starts[id_ + 1], id_, depth)
    return count


@generic
def push_split(
    tables: GameTables,
    guess: int,
    members: CodeList,
    offset: int,
    depth: int,
    pending: Ints,
    count: int,
    scratch: Scratch,
) -> tuple[int, Int]:
    """Split the candidates that start at `offset`, and stack the parts. Return the count, and 1 for a win."""
    split(tables, guess, members, scratch.starts, scratch)
    wins = len(members) - scratch.starts[tables.feedbacks - 1]
    return push_parts(tables, scratch.starts, offset, depth, pending, count), wins


@inline
def write_node(tree: Ints, row: int, guess: int, feedback: int, depth: int, size: int, wins: int) -> None:
    tree[row, GUESS], tree[row, FEEDBACK], tree[row, DEPTH] = guess, feedback, depth
    tree[row, SIZE], tree[row, WINS] = size, wins


@inline
def position_at(pending: Ints, row: int) -> tuple[int, int, int, int]:
    return pending[row, 0], pending[row, 1], pending[row, 2], pending[row, 3]
