"""Each operation of the vector type, against numpy."""

import numba
import numpy as np
import pytest

from mastermind_fast.simd import lanes as v

SIGNS = ["+", "-", "*", "==", "!=", "<", "<=", ">"]
BITWISE = ["&", "|", "^"]


def compiled(expressions):
    """A function that stores a row of `out` for each expression in the lanes a and b, and the scalar c."""
    lines = "".join(f"    store(out, {row}, {text})\n" for row, text in enumerate(expressions))
    names = {**vars(v), "np": np}
    exec(f"def run(rows, c, table, out):\n    a, b = load(rows, 0), load(rows, 1)\n{lines}", names)
    return numba.njit(names["run"])


def check(rows, cases, out_dtype=None, scalar=3):
    table = np.arange(200, 232, dtype=np.uint8).reshape(2, 16)
    out = np.zeros((len(cases), v.LANES), out_dtype or rows.dtype)
    compiled(cases)(rows, scalar, table, out)
    names = {"a": rows[0], "b": rows[1], "c": rows.dtype.type(scalar), "table": table, "np": np}
    for found, (ours, theirs) in zip(out, cases.items(), strict=True):
        assert (found == np.asarray(eval(theirs or ours, names)).astype(out.dtype)).all(), ours


def random_rows(dtype):
    rng = np.random.default_rng(0)
    if dtype is np.float32:
        rows = rng.normal(0, 100, (2, v.LANES)).astype(dtype)
    else:
        rows = rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, (2, v.LANES), dtype, endpoint=True)
    rows[1, ::5] = rows[0, ::5]
    return rows


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.uint16, np.int32, np.float32])
def test_arithmetic_and_comparison(dtype):
    signs = SIGNS + BITWISE * (dtype is not np.float32)
    cases = dict.fromkeys(f"{left} {sign} {right}" for sign in signs for left, right in ("ab", "ac", "cb"))
    cases |= {"min(a, b)": "np.minimum(a, b)", "max(a, c)": "np.maximum(a, c)", "a + (a < b)": None}
    cases |= {"where(a < b, a, c)": "np.where(a < b, a, c)", "lanes(c, rows.dtype)": "c"}
    check(random_rows(dtype), cases)


def test_bytes():
    cases = {
        "a << (b & 7)": None,
        "a >> c": None,
        "count_up(a >> 1, a < b)": "(a >> 1) + (a < b)",
        "count_bits(a)": "np.bitwise_count(a)",
        "look_up(table, 1, a & 15)": "table[1, a & 15]",
        "look_up_from(table, 5, a & 15)": "table.flat[5 + (a & 15)]",
        "permute(rows, 1, a)": "b[a % 64]",
        "where(mask_of(bits(a < b)), a, c)": "np.where(a < b, a, c)",
    }
    check(random_rows(np.uint8), cases)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_flags(dtype):
    once = "clear_where_equal(flags_for(a), a, b)"
    twice = f"clear_where_equal({once}, a & 256 + 1, b & 256 + 1)"
    cases = {
        f"count_up(lanes(c, np.uint8), {once})": "c + (a != b)",
        f"count_up(lanes(c, np.uint8), {twice})": "c + (a.astype(int) & 257 != b.astype(int) & 257)",
    }
    check(random_rows(dtype), cases)


def test_conversions():
    floats = {"float_bits(a)": "a.view(np.int32)", "lanes(a, np.int32)": "a.astype(np.int32)"}
    check(random_rows(np.float32), floats, np.int32)
    ints = {"lanes(a, np.float32)": "a", "lanes(a, np.uint8)": "a.astype(np.uint8)"}
    check(random_rows(np.int32), ints, np.float32)
    check(
        random_rows(np.uint8),
        {"lanes(a, np.float32) * 0.5": "a * 0.5", "lanes(a, np.int32)": "a"},
        np.float32,
    )


def test_reductions():
    cases = {
        "least(a)": "a.min()",
        "most(a)": "a.max()",
        "bits(a < b)": "np.packbits(a < b, bitorder='little').view('<i8')",
        "lowest_bit(bits(a < b))": "(a < b).argmax()",
        "set_bits(bits(a < b))": "(a < b).sum()",
    }
    check(random_rows(np.uint16), cases, np.int64)


def test_single_reads():
    @numba.njit
    def read(flag, words):
        v.prefetch(words, 10**6)
        return v.is_set(flag), v.read_once(words[1:])

    words = np.array([1, 2**64 - 2], np.uint64)
    assert [read(np.array([flag], np.uint8), words) for flag in (0, 1)] == [
        (False, 2**64 - 2),
        (True, 2**64 - 2),
    ]
