"""The secrets that a set of guesses, all made at once, does not tell apart."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import TooLargeError
from ..model.codebook import MAX_LISTED
from ..model.spec import GameSpec

_LABELS_UP_TO = 1 << 46  # with one more feedback id of 16 bits, they still fit


def joint_labels(answers: Iterable[NDArray[Any]], secrets: int) -> NDArray[np.int64]:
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
