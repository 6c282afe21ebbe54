"""Actions: a row of colour indexes on a board, and a word's number on a list of words."""

from contextlib import suppress
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..candidates.referee import Mask
from ..errors import MastermindError, quote
from ..model.numbering import Codes, Planes
from ..model.spec import GameSpec


def action_space(spec: GameSpec) -> spaces.Space[Any]:
    if spec.definition.words:
        return spaces.Discrete(len(spec))
    return spaces.MultiDiscrete(np.full(spec.pegs, spec.colours))


def write_actions(spec: GameSpec, codes: Codes) -> NDArray[np.int64]:
    return codes if spec.definition.words else spec.codebook.planes(codes).T.astype(np.int64, order="C")


def read_actions(spec: GameSpec, actions: object, count: int) -> tuple[Planes, Mask, Mask]:
    """The colours of each action, whether it is in the action space, and whether it is a code too."""
    definition = spec.definition
    if definition.words:
        numbers, is_row = _indexes(actions, (count,), len(spec))
        return spec.codebook.planes(numbers), is_row, is_row
    pegs, is_row = _indexes(actions, (count, spec.pegs), spec.colours)
    planes = pegs.astype(np.uint8).T.copy()
    if definition.codes_repeat and definition.leading_zero:
        return planes, is_row, is_row
    return planes, is_row, is_row & (spec.codebook.numbering.numbers(planes) >= 0)


def read_action(spec: GameSpec, action: object) -> tuple[Planes, Mask, Mask]:
    """As `read_actions`, for one game. Whatever has the wrong shape is an invalid move like any other."""
    with suppress(MastermindError):
        return read_actions(spec, [action], 1)
    return read_actions(spec, np.full((1, *(action_space(spec).shape or ())), -1), 1)


def _indexes(values: object, shape: tuple[int, ...], limit: int) -> tuple[NDArray[Any], Mask]:
    """Whole numbers, with 0 in place of any that is no index below `limit`; and which games had none."""
    array = np.empty(0)
    with suppress(ValueError, TypeError):
        array = np.asarray(values)
    if array.shape != shape or array.dtype.kind not in "iuf":
        raise MastermindError(f"expected the actions as numbers in the shape {shape}, not {quote(values)}")
    if (
        array.dtype.kind != "f"
        and (whole := array.astype(np.int64, copy=False)).view(np.uint64).max() < limit
    ):
        return whole, np.ones(len(array), np.bool_)  # as unsigned, a negative number is a large one
    is_index = (array >= 0) & (array < limit) & (array == np.floor(array))
    return np.where(is_index, array, 0).astype(np.int64), is_index.reshape(len(array), -1).all(axis=1)
