"""Counting, listing and sampling candidates, each by the way that suits the game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import ContradictionError, TooLargeError
from ..model.codebook import MAX_LISTED
from ..model.history import NO_CODE, Row, contradiction, narrow, require_candidates
from ..model.numbering import Codes, pieces
from ..model.scorings.scoring import MAX_LISTED_PEGS, Abilities
from ..model.spec import GameSpec
from ..runtime.switch import in_numpy
from .batches import Longs, fill_rows, first_alike

# The modules that need numba are imported when a job is large enough to want them.

if TYPE_CHECKING:
    from .halves import Joined
    from .listed import ListedGames

Indexed: TypeAlias = "Codes | Joined"

PLAIN_UP_TO = 1 << 13  # codes; for one position among so few, numpy is as quick as calling a kernel
LIST_UP_TO = 1 << 22  # the secrets of a larger board are found by their halves
PAIR_FROM = 1 << 18  # secrets; from here on, a long job counts by ready-made tables of halves
MAX_SET_BYTES = 1 << 26  # Bulls and Cows needs 45 MB
_BATCH_LIST_UP_TO = 1 << 25  # secrets; a batch lists so many, if it has a game
_SECRETS_A_GAME = 1 << 12  # for every so many, since that takes about as long as joining a game's halves
_DRAWS = 1 << 20  # at a time
_MOST_PARTS_COUNTED = 1 << 10  # one by one


def count(spec: GameSpec, rows: Sequence[Row]) -> int:
    if not rows:
        return spec.secret_count
    if not _is_plain(spec) and _may_list(spec):
        return int(count_many(spec, *_as_batch(rows))[0])
    return len(indexed(spec, rows))


def indexed(spec: GameSpec, rows: Sequence[Row]) -> Indexed:
    """The candidates on any board, in an order that is the same on every machine: a `len` and a `take`."""
    if _is_plain(spec) or _is_small(spec, 1, len(rows)):
        return _sifted(spec, rows)
    if _is_listed(spec):
        return _batch(spec, *_as_batch(rows)).candidates()
    from .backtracking import list_few
    from .halves import join_halves

    if not spec.codebook.is_numbered:  # a count of joined halves could overflow
        return list_few(spec, rows)
    guesses, ids = _as_batch(rows)
    return join_halves(spec, guesses[0], ids[0])


def _sifted(spec: GameSpec, rows: Sequence[Row]) -> Codes:
    """The candidates by plain scoring. A list of secrets is sifted however many the codes are."""
    if not spec.definition.secrets:
        return narrow(spec, rows)
    codes = spec.secrets.copy()
    for guess, feedback in rows:
        codes = codes[spec.score_guess(guess, codes) == feedback]
    return codes


def is_ascending(spec: GameSpec) -> bool:
    """Whether `indexed` gives the candidates in ascending order."""
    return _is_plain(spec) or _is_listed(spec)


def candidates(spec: GameSpec, rows: Sequence[Row]) -> Codes:
    """Ascending."""
    if not rows and (spec.codebook.is_listable or spec.definition.secrets):
        return spec.secrets.copy()
    found = indexed(spec, rows)
    if isinstance(found, np.ndarray):
        return found
    if spec.codebook.is_listable and len(found) > len(spec) // 16:
        return narrow(spec, rows)  # it is quicker to score every code than to put so many together
    codes = np.concatenate([np.empty(0, np.int64), *_runs(found)])
    codes.sort()
    return codes


def _runs(found: Indexed) -> Iterator[Codes]:
    if len(found) > MAX_LISTED:
        raise TooLargeError(
            f"{len(found):,} candidates are left, and listing stops at {MAX_LISTED:,}; "
            "`count` and `sample` work on more"
        )
    for start in range(0, len(found), _DRAWS):
        yield found.take(np.arange(start, min(start + _DRAWS, len(found))))


def partition(spec: GameSpec, rows: Sequence[Row], guess: int, workers: int | None = None) -> Longs:
    """The size of each part."""
    if not _is_listed(spec) and _is_paired(spec, len(spec.scoring)):
        return np.asarray(partition_many(spec, *_as_batch(rows), np.array([guess]), workers)[0])
    return _parts(spec, rows, guess, workers)


def _parts(spec: GameSpec, rows: Sequence[Row], guess: int, workers: int | None) -> Longs:
    """Where the candidates are too many to score, each part is counted."""
    ids = len(spec.scoring)
    found = candidates(spec, rows) if spec.codebook.is_listable else indexed(spec, rows)
    if not isinstance(found, np.ndarray) and len(found) > _DRAWS and ids <= _MOST_PARTS_COUNTED:
        turns = np.array([[*rows, (guess, id_)] for id_ in range(ids)])
        return count_many(spec, turns[..., 0].copy(), turns[..., 1].copy(), workers)
    sizes = np.zeros(ids, np.int64)
    for codes in _runs(found):
        sizes += np.bincount(spec.score_guess(guess, codes), minlength=ids)
    return sizes


def example(spec: GameSpec, rows: Sequence[Row]) -> int:
    """A candidate, where there is one: the lowest, if the codes can be listed."""
    if not rows:
        return int(spec.secret_at(np.zeros(1, np.int64))[0])
    found = candidates(spec, rows) if spec.codebook.is_listable else indexed(spec, rows)
    return int(found.take(np.zeros(1, np.int64))[0])


def sample(spec: GameSpec, rows: Sequence[Row], size: int, seed: int | None) -> Codes:
    total, take = _draws(spec, rows)
    if not total:
        _refuse(spec, rows)
    codes, generator = np.empty(size, np.int64), np.random.default_rng(seed)
    for some in np.split(codes, range(_DRAWS, size, _DRAWS)):
        some[:] = take(generator.integers(total, size=len(some)))
    return codes


def _draws(spec: GameSpec, rows: Sequence[Row]) -> tuple[int, Callable[[Codes], Codes]]:
    """The mass of the candidates, and a function that gives each as many of the numbers below that."""
    if spec.weights is not None:
        codes = candidates(spec, rows)
        ends = spec.weight_of[codes].cumsum()
        return spec.mass(codes), lambda draws: codes[ends.searchsorted(draws, "right")]
    if not rows:
        return spec.secret_count, spec.secret_at
    return len(found := indexed(spec, rows)), found.take


def _refuse(spec: GameSpec, rows: Sequence[Row]) -> NoReturn:
    """Explain a history that is known to leave no candidate."""
    if spec.codebook.is_listable:
        require_candidates(spec, rows)  # which explains more
    suspects: dict[int, list[int]] = {}
    for index in range(len(rows)):
        try:
            if count(spec, [*rows[:index], *rows[index + 1 :]]):
                suspects[index] = []
        except TooLargeError:
            raise ContradictionError(
                f"{NO_CODE} a row is wrong, but the board is too large to tell which"
            ) from None
    raise contradiction(spec, rows, suspects)


def always_counts(spec: GameSpec, *, with_parts: bool) -> bool:
    """Whether `count_many`, or `partition_many`, takes every history of the game."""
    if spec.codebook.is_listable and (_is_plain(spec) or _is_listed(spec)):
        return True
    if not spec.codebook.is_numbered or spec.definition.secrets or not _has_sums(spec):
        return bool(spec.definition.secrets)
    from .halves import MAX_HALVES

    has_parts = spec.codebook.is_listable or len(spec.scoring) <= _MOST_PARTS_COUNTED
    return bool((spec.colours + 1) ** -(-spec.pegs // 2) <= MAX_HALVES) and (has_parts or not with_parts)


def count_many(spec: GameSpec, guesses: Codes, ids: Codes, workers: int | None = None) -> Longs:
    counts = np.empty(len(ids), np.int64)
    if _has_sets(spec, ids):
        for rows, fitting in _fitting(spec, guesses, ids):
            counts[rows] = np.bitwise_count(fitting.view(np.uint64)).sum(axis=1, dtype=np.int32)
    elif _is_small(spec, *ids.shape) or (spec.codebook.is_listable and not _has_sums(spec)):
        _by_game(spec, counts, guesses, ids, workers, lambda game, codes: counts.put(game, len(codes)))
    elif _is_paired(spec, len(ids)):
        from . import paired

        counts = paired.count(spec, guesses, ids, first_alike(guesses, ids), workers)
        if (rest := counts < 0).any():
            counts[rest] = _count_unpaired(spec, guesses[rest], ids[rest], workers)
    else:
        return _count_unpaired(spec, guesses, ids, workers)
    return counts


def _count_unpaired(spec: GameSpec, guesses: Codes, ids: Codes, workers: int | None) -> Longs:
    is_worth_listing = spec.secret_count <= min(_BATCH_LIST_UP_TO, len(ids) * _SECRETS_A_GAME)
    if _is_listed(spec) or (_may_list(spec) and is_worth_listing):
        return _batch(spec, guesses, ids, workers).counts()
    if _has_sums(spec) and not spec.definition.secrets:
        from .halves import count_games

        return count_games(spec, guesses, ids, workers)
    return np.array([count(spec, as_rows(*game)) for game in zip(guesses, ids, strict=True)], np.int64)


def mask_many(spec: GameSpec, guesses: Codes, ids: Codes, workers: int | None = None) -> NDArray[np.bool_]:
    has_sets = _has_sets(spec, ids)
    if not has_sets and _is_listed(spec) and not _is_small(spec, *ids.shape):
        return _batch(spec, guesses, ids, workers).masks()
    masks = np.zeros((len(ids), len(spec)), np.bool_)
    if has_sets:
        for rows, fitting in _fitting(spec, guesses, ids):
            masks[rows] = np.unpackbits(fitting.view(np.uint8), axis=1, count=len(spec), bitorder="little")
    else:
        _by_game(spec, masks, guesses, ids, workers, lambda game, codes: masks[game].put(codes, True))
    return masks


def partition_many(
    spec: GameSpec,
    guesses: Codes,
    ids: Codes,
    following: Codes,
    workers: int | None = None,
    *,
    by_mass: bool = False,
) -> Longs:
    """The size of each part, or its mass."""
    by_mass = by_mass and spec.weights is not None
    sizes, is_small = np.empty((len(ids), len(spec.scoring)), np.int64), _is_small(spec, *ids.shape)
    if not is_small and _is_paired(spec, len(ids) if _is_listed(spec) else sizes.size):
        from . import paired

        sizes = paired.partition(spec, guesses, ids, following, workers)
        for game in np.flatnonzero(sizes[:, 0] < 0).tolist():
            sizes[game] = _parts(spec, as_rows(guesses[game], ids[game]), following[game], workers)
        return sizes
    if not is_small and _is_listed(spec):
        return _batch(spec, guesses, ids, workers).partitions(following, by_mass=by_mass)
    if not is_small and not spec.codebook.is_listable:  # and so it has no weights
        for game, guess in enumerate(following.tolist()):
            sizes[game] = _parts(spec, as_rows(guesses[game], ids[game]), guess, workers)
        return sizes

    def split(game: int, codes: Codes) -> None:
        weights = spec.weight_of[codes] if by_mass else None
        sizes[game] = np.bincount(spec.score_guess(following[game], codes), weights, len(spec.scoring))

    _by_game(spec, sizes, guesses, ids, workers, split, following)
    return sizes


def _by_game(
    spec: GameSpec,
    results: NDArray[Any],
    guesses: Codes,
    ids: Codes,
    workers: int | None,
    write: Callable[[int, Codes], None],
    *more: Codes,
) -> None:
    """Have `write` make each distinct game's result from its candidates. `more` tells games apart too."""
    find = _sifted if _is_listed(spec) else candidates

    def fill(games: Codes, _: object) -> None:
        for game in games:
            write(game, find(spec, as_rows(guesses[game], ids[game])))

    fill_rows(results, fill, first_alike(guesses, ids, *more), len(spec), workers)


# The candidates of many games from a ready-made bit set for every turn, which a small game can afford.


@lru_cache(maxsize=3)
def bit_sets(spec: GameSpec) -> Longs:
    """The secrets that fit each guess and feedback id, in that order. The last row has them all."""
    secrets = pack(spec.is_secret(np.arange(len(spec))), 64)
    sets = np.stack([pack(spec.matrix == id_, 64) & secrets for id_ in range(len(spec.scoring))], axis=1)
    return np.vstack([sets.reshape(-1, len(secrets)), secrets]).view("<i8")


def pack(masks: NDArray[np.bool_], multiple: int) -> NDArray[np.uint8]:
    """The last axis as bits, filled up with zeros."""
    packed = np.packbits(masks, axis=-1, bitorder="little")
    filler = np.zeros((*masks.shape[:-1], -packed.shape[-1] % (multiple // 8)), np.uint8)
    return np.concatenate([packed, filler], axis=-1)


def _fitting(spec: GameSpec, guesses: Codes, ids: Codes) -> Iterator[tuple[slice, Longs]]:
    """Runs of games, each with the bit sets of its candidates."""
    sets = bit_sets(spec)
    for rows in pieces(len(guesses), sets[0].nbytes + 8 * ids.shape[1]):
        turns = np.maximum(guesses[rows] * len(spec.scoring) + ids[rows], -1)
        fitting = sets.take(np.full(len(turns), -1), axis=0)
        for turn in turns.T:
            fitting &= sets.take(turn, axis=0)
        yield rows, fitting


# Which way suits a game and a job.


def numpy_work(spec: GameSpec, turns: int) -> int:
    """About the nanoseconds in which plain scoring finds one game's candidates."""
    return 4 * spec.secret_count * spec.pegs + 30_000 * (turns + 1)


def _is_small(spec: GameSpec, games: int, turns: int, *, kind: str = "listed") -> bool:
    """Whether plain scoring is to do a job that `listed` could. This counts the job's work."""
    return _is_listed(spec) and in_numpy(kind, games * numpy_work(spec, turns))


def _has_sets(spec: GameSpec, ids: Codes) -> bool:
    parts = len(spec.scoring)  # each takes a pass over the score matrix
    if not spec.codebook.is_listable or parts > 256 or parts * len(spec) ** 2 // 8 > MAX_SET_BYTES:
        return False
    return (spec.is_small and parts <= 32) or not _is_small(spec, *ids.shape, kind="bit sets")


def _is_paired(spec: GameSpec, counts: int) -> bool:
    """Whether `paired` is to do a job. Its tables pay once the other ways have been at work for a second."""
    if spec.secret_count < PAIR_FROM or not spec.scoring.splits_by_multiset:
        return False
    from .paired import serves

    work = counts * min(spec.secret_count // 8, 1 << 23)
    return serves(spec) and not in_numpy(("paired", spec.pegs, spec.colours), work)


def _has_sums(spec: GameSpec) -> bool:
    return type(spec.scoring).sums is not Abilities.sums


def _may_list(spec: GameSpec) -> bool:
    """Whether the kernels of `listed` can serve the game."""
    return _has_sums(spec) and spec.pegs <= MAX_LISTED_PEGS


def _is_plain(spec: GameSpec) -> bool:
    if spec.pegs > MAX_LISTED_PEGS:
        return bool(spec.definition.secrets)
    return len(spec) <= PLAIN_UP_TO or not _has_sums(spec)


def _is_listed(spec: GameSpec) -> bool:
    is_list = bool(spec.definition.words or spec.definition.secrets or spec.definition.weights)
    return _may_list(spec) and (is_list or spec.secret_count <= LIST_UP_TO)


def _batch(spec: GameSpec, guesses: Codes, ids: Codes, workers: int | None = None) -> ListedGames:
    from .listed import ListedGames

    return ListedGames(spec, guesses, ids, workers)


def _as_batch(rows: Sequence[Row]) -> tuple[Codes, Codes]:
    guesses, ids = np.array(rows, np.int64).reshape(1, -1, 2).transpose(2, 0, 1).copy()
    return guesses, ids


def as_rows(guesses: Codes, ids: Codes) -> list[Row]:
    return [Row(*turn) for turn in zip(guesses.tolist(), ids.tolist(), strict=True) if turn[0] >= 0]


# The secrets that a set of guesses, all made at once, does not tell apart.

_LABELS_UP_TO = 1 << 46  # with one more feedback id of 16 bits, they still fit


def joint_labels(answers: Iterable[NDArray[Any]], secrets: int) -> Longs:
    """From each guess's feedback ids by secret: numbers that are equal just where all of those are."""
    labels, bound = np.zeros(secrets, np.int64), 1
    for ids in answers:
        if bound > _LABELS_UP_TO:
            labels, bound = np.unique(labels, return_inverse=True)[1], secrets
        width = int(ids.max()) + 1
        labels *= width
        labels += ids
        bound *= width
    return labels


def confused_secrets(spec: GameSpec, guesses: Iterable[int]) -> tuple[int, int] | None:
    """Two secrets that give every guess the same feedback, if there are any."""
    if spec.secret_count > MAX_LISTED:
        raise TooLargeError(
            f"this game has {spec.secret_count:,} secrets, and telling them apart stops at {MAX_LISTED:,}"
        )
    secrets = spec.secret_at(np.arange(spec.secret_count))
    labels = joint_labels((spec.score_guess(guess, secrets) for guess in guesses), len(secrets))
    ordered = np.sort(labels)
    for label in ordered[1:][ordered[1:] == ordered[:-1]][:1]:
        one, other = secrets[labels == label][:2].tolist()
        return one, other
    return None
