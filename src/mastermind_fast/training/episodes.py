"""The games behind an environment, be they one or thousands, and the drawing of their secrets."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from .. import checks
from ..analysis.grading import read_secrets
from ..candidates import counting
from ..candidates.batches import count_threads
from ..candidates.referee import Mask, Referee, check_detail
from ..checks import MAX_ARRAY_BYTES
from ..errors import MastermindError, TooLargeError, quote
from ..formats.trees.json_tree import read_game
from ..game import Game, game_of, spec_of
from ..model.hard_mode import check_hard
from ..model.numbering import Codes, Planes
from ..model.problem import Problem, rule_for
from ..model.spec import SMALL, GameSpec
from ..runtime.pool import count_workers
from .rewards import REWARDS, Turn, check_reward, most_bits

_LISTED_UP_TO = 1 << 22  # secrets; among more, an excluded one is rare enough to be drawn again


class SecretSource:
    """The game's secrets, or just `secrets`, but for those in `exclude`. They are drawn by weight."""

    def __init__(self, spec: GameSpec, secrets: object, exclude: object) -> None:
        self._spec = spec
        self._pool: Planes | None = None
        self._ends: Codes | None = None  # under weights, the mass up to each of the pool
        self.chosen = (
            None if secrets is None else np.unique(read_secrets(spec, secrets, "texts as `secrets`"))
        )
        self.excluded = np.unique(
            read_secrets(spec, () if exclude is None else exclude, "texts as `exclude`")
        )
        listed_up_to = max(_LISTED_UP_TO, 2 * len(self.excluded)) if len(self.excluded) else SMALL
        if self.chosen is not None:
            self._list(self.chosen)
        elif spec.definition.secrets or spec.weights is not None or spec.secret_count <= listed_up_to:
            self._list(spec.secret_at(np.arange(spec.secret_count)))

    def _list(self, secrets: Codes) -> None:
        secrets = np.setdiff1d(secrets, self.excluded, assume_unique=True)
        if not len(secrets):
            raise MastermindError("`secrets` and `exclude` leave no secret to draw")
        self._pool = self._spec.codebook.planes(secrets)
        if self._spec.weights is not None:
            self._ends = self._spec.weight_of[secrets].cumsum()

    def draw(self, generator: np.random.Generator, count: int) -> Planes:
        if self._pool is None:
            return self._draw_unlisted(generator, count)
        if self._ends is None:
            return self._pool.take(generator.integers(self._pool.shape[1], size=count), axis=1)
        draws = generator.integers(self._ends[-1], size=count)
        return self._pool.take(self._ends.searchsorted(draws, "right"), axis=1)

    def _draw_unlisted(self, generator: np.random.Generator, count: int) -> Planes:
        planes = self._spec.draw_secrets(generator, count)
        while len(self.excluded):
            again = np.flatnonzero(np.isin(self._spec.codebook.numbering.numbers(planes), self.excluded))
            if not len(again):
                break
            planes[:, again] = self._spec.draw_secrets(generator, len(again))
        return planes


Info: TypeAlias = dict[str, Any]

MAX_GUESSES = 1_000


class RenderModeError(MastermindError, TypeError):
    """Stable-Baselines3 asks for pictures first, and does without them after a TypeError."""


class Outcome(NamedTuple):
    """Of one turn, by game."""

    rewards: NDArray[np.float64]
    ended: Mask
    info: dict[str, NDArray[Any]]


class Episodes:
    def __init__(
        self,
        count: int,
        game: Game | dict[str, Any] | None = None,
        *,
        max_guesses: int = 10,
        reward: str = "shaped",
        hard: bool = False,
        consistent: bool = False,
        secrets: Iterable[str] | None = None,
        exclude: Iterable[str] | None = None,
        workers: int | None = None,
    ) -> None:
        self.game = game_of(read_game(game)) if isinstance(game, dict) else Game() if game is None else game
        self.spec = spec = spec_of(self.game)
        self.max_guesses = checks.integer(max_guesses, "max_guesses", 1, MAX_GUESSES)
        self.hard, self._reward = check_hard(spec, hard), check_reward(reward)
        self.consistent = checks.flag(consistent, "consistent")
        self._workers = None if workers is None else count_workers(workers, None)
        detail = REWARDS[reward].detail
        check_detail(spec, detail, f"the reward {reward}", "the rewards win and step work on any board")
        dtype = np.min_scalar_type(-max(spec.colours, len(spec.scoring)))
        if count * (self.max_guesses * dtype.itemsize + 64) * (spec.pegs + 1) > MAX_ARRAY_BYTES:
            raise TooLargeError(f"{count:,} games of {max_guesses:,} guesses would take over 1 GiB")
        self._source = SecretSource(spec, secrets, exclude)
        self.boards = np.full((count, self.max_guesses, spec.pegs + 1), -1, dtype)
        self._first_rows = np.arange(count) * self.max_guesses
        self.turns = np.zeros(count, np.int64)
        self.is_over = np.ones(count, np.bool_)
        self._most_bits = most_bits(spec)
        self._is_sound = False  # until the first reset, and from a change that was cut short to the next
        self._referee = self._new_referee()

    def _new_referee(self) -> Referee:
        detail = REWARDS[self._reward].detail
        return Referee(self.spec, len(self.turns), detail, self._workers, hard=self.hard)

    def observation_space(self) -> spaces.Box:
        high = np.full(self.boards.shape[1:], self.spec.colours - 1, self.boards.dtype)
        high[:, -1] = self.spec.scoring.win
        return spaces.Box(-1, high, dtype=self.boards.dtype.type)

    def read_secrets(self, texts: object, count: int) -> Planes | None:
        if texts is None:
            return None
        if len(codes := read_secrets(self.spec, texts, "a list of secrets")) != count:
            raise MastermindError(f"expected a secret for each of {count:,} games, not {len(codes):,}")
        return self.spec.codebook.planes(codes)

    def secret(self, game: int) -> int:
        return int(self.spec.codebook.numbering.numbers(self._referee.secrets[:, game, None])[0])

    def check_sound(self) -> None:
        if not self._is_sound:
            raise ResetNeeded(
                "call `reset`, with no reset_mask: there was none yet, or a `step` or `reset` was cut short"
            )

    @contextmanager
    def changing(self, *, starts_all: bool = False) -> Iterator[None]:
        """Around all that a step or a reset changes. If Ctrl-C cuts it short, all games must start anew."""
        if not starts_all:
            self.check_sound()
        elif not self._is_sound:
            self._referee = self._new_referee()
        self._is_sound = False
        yield
        self._is_sound = True

    def start(
        self, generator: np.random.Generator, games: NDArray[np.intp], secrets: Planes | None = None
    ) -> None:
        """With these `secrets`, or else with drawn ones."""
        self._referee.start(games, self._source.draw(generator, len(games)) if secrets is None else secrets)
        self.boards[games], self.turns[games], self.is_over[games] = -1, 0, False

    def standing(self) -> dict[str, NDArray[Any]]:
        """The part of `info` that holds between moves."""
        left = self._referee.left
        return {} if left is None else {"left": left}

    def play(self, guesses: Planes, is_row: Mask, is_code: Mask) -> Outcome:
        """Take a turn in each game that is not over. The board of one that is gets spoilt: `start` it next.

        A move that is no row of colours is shown as nothing.
        """
        playing = ~self.is_over
        is_legal = playing & is_code
        if self.consistent:
            is_legal &= self._are_candidates(guesses)
        verdicts = self._referee.judge(guesses, is_legal)
        rows = np.empty((len(playing), self.spec.pegs + 1), self.boards.dtype)
        for column, values in zip(rows.T, [*guesses, verdicts.ids], strict=True):
            column[:] = values
        if not is_row.all():
            rows[~is_row] = -1
        whole = f"V{rows[0].nbytes}"  # a row is quicker to move as one value
        self.boards.view(whole).put(self._first_rows + self.turns * playing, rows.view(whole))
        self.turns += playing
        ended = playing & (verdicts.won | (self.turns == self.max_guesses))
        self.is_over |= ended
        info = {"valid": verdicts.valid, "won": verdicts.won}
        if verdicts.left is not None:
            info |= {"left": verdicts.left, "is_candidate": verdicts.is_candidate}
        turn = Turn(verdicts, playing, self._most_bits, self.max_guesses)
        return Outcome(REWARDS[self._reward].pay(turn), ended, info)

    def _are_candidates(self, guesses: Planes) -> Mask:
        spec, fits = self.spec, np.ones(len(self.turns), np.bool_)
        if spec.secrets_apart:
            fits = spec.is_secret(spec.codebook.numbering.numbers(guesses).clip(0))
        for earlier, ids in self._moves():
            fits &= (ids < 0) | (spec.scoring.score(earlier, guesses) == ids)
        return fits

    def _moves(self) -> Iterator[tuple[Planes, NDArray[Any]]]:
        """For each turn so far, the guess of each game, and its feedback id or -1."""
        for turn in range(self.turns.max()):
            rows = self.boards[:, turn]
            yield rows[:, :-1].clip(0).T.astype(np.uint8, order="C"), rows[:, -1]

    # As plain values, for a pickle

    def settings(self) -> dict[str, Any]:
        """The keywords that it was made with."""
        texts, source = self.spec.codebook.texts, self._source
        return {
            "max_guesses": self.max_guesses,
            "reward": self._reward,
            "hard": self.hard,
            "consistent": self.consistent,
            "secrets": None if source.chosen is None else texts(source.chosen),
            "exclude": texts(source.excluded),
            "workers": self._workers,
        }

    def histories(self) -> dict[str, NDArray[Any]] | None:
        """The keywords of `replay`, or None if a reset is needed."""
        games = {"boards": self.boards, "turns": self.turns, "is_over": self.is_over}
        return games | {"secrets": self._referee.secrets.T} if self._is_sound else None

    def replay(self, secrets: NDArray[Any], boards: NDArray[Any], turns: NDArray[Any], is_over: Mask) -> None:
        """Take up games where they stood. Each secret is a row of colour indexes."""
        with self.changing(starts_all=True):
            self.boards[:], self.turns[:], self.is_over[:] = boards, turns, is_over
            self._referee.start(np.arange(len(turns)), secrets.T.copy())
            for guesses, ids in self._moves():
                self._referee.judge(guesses, ids >= 0)

    # What is worked out from the observations alone

    def batch(self) -> tuple[Codes, NDArray[np.int64]]:
        """The valid moves of each game. One that is over has none, since its next action starts anew."""
        boards = self.boards[:, : self.turns.max()]
        ids = np.where(self.is_over[:, None], -1, boards[..., -1].astype(np.int64))
        codes = self.spec.codebook.array(np.full(ids.shape, -1))
        codes[ids >= 0] = self.spec.codebook.numbering.numbers(boards[ids >= 0][:, :-1].T.astype(np.uint8))
        return codes, ids

    def expert(self) -> Codes:
        """The guess of `suggest` in each game."""
        from ..analysis.guessing import next_guesses  # its engines are slow to import

        self.check_sound()
        problem = Problem(self.spec, (), (), self.consistent, False, self.hard and not self.consistent)
        return next_guesses(
            problem, *self.batch(), rule_for(self.spec, None), 0, count_threads(self._workers)
        )

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each legal move. Gymnasium's `sample` takes no other type."""
        self.check_sound()
        if not self.spec.definition.listed:
            raise MastermindError(
                "`action_masks` needs a list of words or a table: on a board, no mask of each peg would do"
            )
        if len(self.turns) * len(self.spec) > MAX_ARRAY_BYTES:
            raise TooLargeError(f"the masks of {len(self.turns):,} games would take over 1 GiB")
        if self.consistent:
            return counting.mask_many(self.spec, *self.batch(), count_threads(self._workers)).view(np.int8)
        legal = self._referee.keeping_hints(self.spec.codebook.planes(np.arange(len(self.spec))))
        legal[self.is_over] = True
        return legal.view(np.int8)

    def transcript(self, game: int) -> str:
        """A line for each move."""
        lines = []
        for *pegs, id_ in self.boards[game, : self.turns[game]].tolist():
            guess = self.spec.codebook.alphabet.write(np.array([pegs], np.uint8))[0] if pegs[0] >= 0 else "?"
            if self.spec.definition.table and pegs[0] >= 0:
                guess = self.spec.codebook.text(self.spec.codebook.code(pegs))
            lines.append(f"{guess}  {self.spec.scoring.spoken(id_) if id_ >= 0 else 'invalid'}\n")
        return "".join(lines)


def check_options(options: object, *known: str) -> Mapping[str, Any]:
    if options is not None and not (isinstance(options, Mapping) and set(options) <= set(known)):
        raise MastermindError(
            f"the options of `reset` may have {' and '.join(known)}, unlike {quote(options)}"
        )
    return options or {}


def check_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise RenderModeError(f"render_mode must be None or 'ansi', not {quote(mode)}")
    return mode
