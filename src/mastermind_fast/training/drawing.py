"""Drawing secrets, so that those for training and those for testing stay apart."""

import numpy as np

from ..analysis.grading import read_secrets
from ..errors import MastermindError
from ..model.numbering import Codes, Planes
from ..model.spec import SMALL, GameSpec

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
