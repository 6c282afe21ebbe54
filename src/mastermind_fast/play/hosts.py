"""Who answers the guesses on a board: a host with a secret, or one who never settles on any."""

from abc import ABC, abstractmethod

import numpy as np

from ..errors import TooLargeError
from ..model.history import Row, is_won
from ..model.spec import GameSpec


class Host(ABC):
    def __init__(self, spec: GameSpec) -> None:
        self.spec = spec
        self.rows: list[Row] = []

    @property
    def is_beaten(self) -> bool:
        return is_won(self.spec, self.rows)

    def answer(self, guess: int) -> None:
        self.rows.append(Row(guess, self._feedback(guess)))

    @abstractmethod
    def _feedback(self, guess: int) -> int: ...

    @property
    @abstractmethod
    def secret(self) -> int:
        """A code that fits every answer so far."""


class HonestHost(Host):
    def __init__(self, spec: GameSpec, secret: int) -> None:
        super().__init__(spec)
        self._secret = secret

    def _feedback(self, guess: int) -> int:
        return int(self.spec.score_guess(guess, self.spec.codebook.array([self._secret]))[0])

    @property
    def secret(self) -> int:
        return self._secret


class EvilHost(Host):
    """Answers with the part of most mass, and then of the lowest id. It admits a win only if it must."""

    def __init__(self, spec: GameSpec) -> None:
        super().__init__(spec)
        if not (spec.codebook.is_listable or spec.definition.secrets):
            raise TooLargeError("an evil host keeps a list of the codes, and this board is too large for one")
        self._candidates = spec.secrets

    def _feedback(self, guess: int) -> int:
        spec, codes = self.spec, self._candidates
        ids = spec.score_guess(guess, codes)
        masses = np.bincount(ids, None if spec.weights is None else spec.weight_of[codes], len(spec.scoring))
        feedback = int(masses[:-1].argmax()) if masses[:-1].any() else spec.scoring.win
        self._candidates = codes[ids == feedback]
        return feedback

    @property
    def secret(self) -> int:
        return int(self.spec.heaviest_first(self._candidates)[0])
