"""A vector type for numba: one number for each of 64 guesses.

It is generic LLVM, which becomes AVX-512, AVX2, SSE2 or NEON as the machine allows. Arithmetic and
comparison work lane by lane and keep the type of the first lanes. A scalar stands for the
same value in every lane, and a comparison's result counts as 0 or 1. An array is read as rows of 64.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from ..jit.numba_internals import FEATURES, check_row, data_of, declare

LANES = 64

_SHUFFLES = [
    ("avx512bw", 64, "llvm.x86.avx512.pshuf.b.512"),
    ("avx2", 32, "llvm.x86.avx2.pshuf.b"),
    ("neon", 16, "llvm.aarch64.neon.tbl1.v16i8"),
]
_HAS_MASKS = "avx512bw" in FEATURES

Lanes: TypeAlias = Any
_Emit: TypeAlias = Callable[..., Any]


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"lanes({dtype})")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager[kind.dtype].get_value_type(), LANES))


register_model(LanesType)(_LanesModel)


def _intrinsic(definition: _Emit) -> Callable[..., Any]:
    return intrinsic(definition)  # type: ignore[no-any-return]


def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _convert(context: Any, builder: Any, value: Any, kind: Any, dtype: Any) -> Any:
    """A scalar, or lanes of another type, as lanes of `dtype`. Narrow ints are taken as unsigned."""
    vector = context.get_value_type(LanesType(dtype))
    if not isinstance(kind, LanesType):
        return _splat(builder, context.cast(builder, value, kind, dtype))
    if value.type == vector:
        return value
    if isinstance(dtype, types.Float):
        return (builder.sitofp if kind.dtype == types.int32 else builder.uitofp)(value, vector)
    if isinstance(kind.dtype, types.Float):
        return builder.fptosi(value, vector)
    return (builder.zext if value.type.element.width < dtype.bitwidth else builder.trunc)(value, vector)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call a generic LLVM intrinsic on vectors."""
    element = arguments[0].type.element
    suffix = f"v{LANES}{'f32' if element == ir.FloatType() else element}"
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(declare(builder, f"llvm.{name}.{suffix}", kind), arguments)


def _row_pointer(context: Any, builder: Any, kind: Any, array: Any, row_kind: Any, row: Any) -> Any:
    row = context.cast(builder, row, row_kind, types.int64)
    check_row(context, builder, kind, array, row, LANES)
    data, vector = data_of(context, builder, kind, array), context.get_value_type(LanesType(kind.dtype))
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row], source_etype=vector)


@_intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = _row_pointer(context, builder, array, values[0], signature.args[1], values[1])
        return builder.load(pointer, align=1, typ=context.get_value_type(signature.return_type))

    return LanesType(array.dtype)(array, row), emit


@_intrinsic
def prefetch(_: Any, array: Any, row: Any) -> Any:
    """Start to fetch a row. It may lie beyond the array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data, word = data_of(context, builder, array, values[0]), ir.IntType(32)
        pointer = builder.gep(data, [builder.mul(values[1], values[1].type(LANES))])
        address = ir.IntType(8).as_pointer()
        function = declare(
            builder, "llvm.prefetch.p0", ir.FunctionType(ir.VoidType(), [address, *[word] * 3])
        )
        builder.call(function, [builder.bitcast(pointer, address), word(0), word(3), word(1)])

    return types.none(array, types.int64), emit


@_intrinsic
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    """Write a row, converting to the array's type."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = _row_pointer(context, builder, array, values[0], signature.args[1], values[1])
        builder.store(_convert(context, builder, values[2], signature.args[2], array.dtype), pointer, align=1)

    return types.none(array, row, lanes), emit


@_intrinsic
def lanes(_: Any, value: Any, dtype: Any) -> Any:
    """A scalar in every lane, or lanes converted to another type."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _convert(context, builder, values[0], signature.args[0], dtype.dtype)

    return LanesType(dtype.dtype)(value, dtype), emit


@_intrinsic
def float_bits(_: Any, value: Any) -> Any:
    """The bit patterns of float32 lanes, as int32."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(signature.return_type))

    return LanesType(types.int32)(value), emit


@_intrinsic
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        otherwise = _convert(context, builder, values[2], signature.args[2], chosen.dtype)
        return builder.select(values[0], values[1], otherwise)

    return chosen(mask, chosen, other), emit


def _shuffle(builder: Any, sixteen: Any, indexes: Any) -> Any:
    """The bytes of a vector of 16, by lanes below 16."""
    word = ir.IntType(32)

    def pick(first: Any, second: Any, slots: Any) -> Any:
        return builder.shuffle_vector(first, second, ir.VectorType(word, len(slots))(list(slots)))

    is_arm = builder.module.triple.startswith(("aarch64", "arm64"))  # macOS may list no features
    for feature, width, name in _SHUFFLES:
        if feature in ({"neon"} if is_arm else FEATURES):
            kind = ir.VectorType(ir.IntType(8), width)
            shuffle = declare(builder, name, ir.FunctionType(kind, [kind, kind]))
            repeated = pick(sixteen, sixteen, [slot % 16 for slot in range(width)])
            pieces = [
                builder.call(shuffle, [repeated, pick(indexes, indexes, range(start, start + width))])
                for start in range(0, LANES, width)
            ]
            while len(pieces) > 1:
                pieces = [*pieces[2:], pick(pieces[0], pieces[1], range(2 * pieces[0].type.count))]
            return pieces[0]
    result = indexes
    for lane in map(word, range(LANES)):
        entry = builder.extract_element(sixteen, builder.extract_element(indexes, lane))
        result = builder.insert_element(result, entry, lane)
    return result


def _sixteen(builder: Any, data: Any, row: Any) -> Any:
    entries = ir.VectorType(ir.IntType(8), 16)
    pointer = builder.gep(builder.bitcast(data, entries.as_pointer()), [row], source_etype=entries)
    return builder.load(pointer, align=1, typ=entries)


@_intrinsic
def look_up(_: Any, table: Any, row: Any, index: Any) -> Any:
    """`table[row, index]` for byte lanes below 16, from a table with rows of 16 bytes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        check_row(context, builder, table, values[0], values[1], 16)
        sixteen = _sixteen(builder, data_of(context, builder, table, values[0]), values[1])
        return _shuffle(builder, sixteen, values[2])

    return index(table, types.int64, index), emit


@_intrinsic
def look_up_from(_: Any, table: Any, start: Any, index: Any) -> Any:
    """`table.flat[start + index]` for byte lanes below 16. Memory must go on for 16 bytes after `start`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        check_row(context, builder, table, values[0], values[1], 1)
        data = builder.gep(data_of(context, builder, table, values[0]), [values[1]])
        return _shuffle(builder, _sixteen(builder, data, values[1].type(0)), values[2])

    return index(table, types.int64, index), emit


@_intrinsic
def permute(_: Any, table: Any, row: Any, index: Any) -> Any:
    """`table[row, index % 64]` for byte lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer, indexes = _row_pointer(context, builder, table, values[0], types.int64, values[1]), values[2]
        kind = indexes.type
        if "avx512vbmi" in FEATURES:
            whole = declare(builder, "llvm.x86.avx512.permvar.qi.512", ir.FunctionType(kind, [kind, kind]))
            return builder.call(whole, [builder.load(pointer, align=1, typ=kind), indexes])
        low = builder.and_(indexes, kind(15))
        a, b, c, d = (
            _shuffle(builder, _sixteen(builder, pointer, ir.IntType(64)(quarter)), low)
            for quarter in range(4)
        )
        odd, late = (
            builder.icmp_unsigned("!=", builder.and_(indexes, kind(bit)), kind(0)) for bit in (16, 32)
        )
        return builder.select(late, builder.select(odd, d, c), builder.select(odd, b, a))

    return index(table, types.int64, index), emit


@_intrinsic
def count_up(_: Any, counts: Any, mask: Any) -> Any:
    """`counts + mask` for bytes that stay below 256. Flags may take the place of the mask."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = values[0].type
        if not _HAS_MASKS:
            return builder.add(values[0], _convert(context, builder, values[1], mask, counts.dtype))
        # This becomes one masked instruction. A plain sum would first turn the mask into a vector.
        return builder.select(values[1], _call(builder, "uadd.sat", kind, values[0], kind(1)), values[0])

    return counts(counts, mask), emit


@_intrinsic
def flags_for(_: Any, like: Any) -> Any:
    """A flag that is up in every lane, for `clear_where_equal` on lanes like these.

    Carry flags round a loop, and never a comparison's result: without mask registers, LLVM moves that a lane
    at a time, which is twenty times slower. There a flag is an int, 0 or 1.
    """
    kind = LanesType(types.boolean) if _HAS_MASKS else like
    return kind(like), lambda context, *_: context.get_value_type(kind)(1)


@_intrinsic
def clear_where_equal(_: Any, flags: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if _HAS_MASKS:
            return builder.and_(values[0], builder.icmp_unsigned("!=", *values[1:]))
        return _call(builder, "umin", values[0].type, values[0], builder.xor(*values[1:]))

    return flags(flags, left, right), emit


@_intrinsic
def bits(_: Any, mask: Any) -> Any:
    """A comparison's result as an int, with lane 0 in bit 0."""
    return types.int64(mask), lambda _, builder, __, values: builder.bitcast(values[0], ir.IntType(LANES))


@_intrinsic
def mask_of(_: Any, word: Any) -> Any:
    """The reverse of `bits`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if _HAS_MASKS:
            return builder.bitcast(values[0], ir.VectorType(ir.IntType(1), LANES))
        # For NEON, LLVM would do that a lane at a time.
        eight = builder.bitcast(values[0], ir.VectorType(ir.IntType(8), 8))
        slots = ir.VectorType(ir.IntType(32), LANES)([lane // 8 for lane in range(LANES)])
        spread = builder.shuffle_vector(eight, eight, slots)
        own = spread.type([1 << lane % 8 for lane in range(LANES)])
        return builder.icmp_unsigned("==", builder.and_(spread, own), own)

    return LanesType(types.boolean)(types.int64), emit


@_intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The index of an int's lowest set bit."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.cttz(values[0], ir.IntType(1)(0))


@_intrinsic
def set_bits(_: Any, word: Any) -> Any:
    """How many of an int's bits are set."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


@_intrinsic
def count_bits(_: Any, value: Any) -> Any:
    return value(value), lambda _, builder, __, values: _call(builder, "ctpop", values[0].type, values[0])


def _reduction(name: str) -> _Emit:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = _call(builder, f"vector.reduce.{name}", values[0].type.element, values[0])
        return builder.zext(result, ir.IntType(64))

    return emit


@_intrinsic
def least(_: Any, value: Any) -> Any:
    """The least of int lanes, none of them negative."""
    return types.int64(value), _reduction("umin")


@_intrinsic
def most(_: Any, value: Any) -> Any:
    """The greatest of int lanes, none of them negative."""
    return types.int64(value), _reduction("umax")


@_intrinsic
def is_set(_: Any, flag: Any) -> Any:
    """Read a one-byte flag that another thread may set. A plain read would be hoisted out of its loop."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = data_of(context, builder, flag, values[0])
        byte = builder.load_atomic(data, "monotonic", 1, typ=ir.IntType(8))
        return builder.icmp_unsigned("!=", byte, byte.type(0))

    return types.boolean(flag), emit


@_intrinsic
def read_once(_: Any, words: Any) -> Any:
    """The first of some words that another thread may write. A plain read could be made twice."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = data_of(context, builder, words, values[0])
        return builder.load_atomic(data, "monotonic", 8, typ=ir.IntType(64))

    return types.uint64(words), emit


def _define(function: Any, emit: _Emit, compares: bool = False) -> None:
    """Give a two-argument function a meaning when either argument is lanes."""

    def first_lanes(*kinds: Any) -> Any:
        return next((kind for kind in kinds if isinstance(kind, LanesType)), None)

    def typer(left: Any, right: Any) -> Any:
        kind = first_lanes(left, right)
        return LanesType(types.boolean) if compares and kind is not None else kind

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        dtype, pairs = first_lanes(*signature.args).dtype, zip(values, signature.args)
        return emit(builder, dtype, *(_convert(context, builder, *pair, dtype) for pair in pairs))

    type_callable(function)(lambda _: typer)
    for kinds in ((LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType)):
        lower_builtin(function, *kinds)(lower)


def _arithmetic(for_ints: str, for_floats: str = "") -> _Emit:
    return lambda builder, dtype, *pair: getattr(builder, for_floats if dtype == types.float32 else for_ints)(
        *pair
    )


def _comparison(sign: str) -> _Emit:
    def emit(builder: Any, dtype: Any, left: Any, right: Any) -> Any:
        if dtype == types.float32:
            return builder.fcmp_ordered(sign, left, right)
        return (builder.icmp_signed if dtype.signed else builder.icmp_unsigned)(sign, left, right)

    return emit


def _extreme(sign: str) -> _Emit:
    return lambda builder, dtype, *pair: builder.select(_comparison(sign)(builder, dtype, *pair), *pair)


for _functions, _emit in {
    (operator.add, operator.iadd): _arithmetic("add", "fadd"),
    (operator.sub, operator.isub): _arithmetic("sub", "fsub"),
    (operator.mul,): _arithmetic("mul", "fmul"),
    (operator.and_, operator.iand): _arithmetic("and_"),
    (operator.or_, operator.ior): _arithmetic("or_"),
    (operator.xor, operator.ixor): _arithmetic("xor"),
    (operator.lshift,): _arithmetic("shl"),
    (operator.rshift,): _arithmetic("lshr"),
    (min,): _extreme("<"),
    (max,): _extreme(">"),
}.items():
    for _function in _functions:
        _define(_function, _emit)
_SIGNS = {operator.eq: "==", operator.ne: "!=", operator.lt: "<", operator.le: "<=", operator.gt: ">"}
for _function, _sign in _SIGNS.items():
    _define(_function, _comparison(_sign), compares=True)
