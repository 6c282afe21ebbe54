"""Passing our named tuples of arrays by address.

Numba passes each number of each array as an argument of its own, so one call of a small helper can take a
thousand instructions, which LLVM then has to remove. Here it takes one, and a field is read where it is used.
That is sound because a tuple never changes, and its address never outlives the call that it was given to.
"""

from functools import reduce
from typing import Any

from numba import types
from numba.extending import NativeValue, models, register_model, unbox

from .numba_internals import cgutils, private

_manager = private("numba.core.datamodel:default_manager")
private("numba.core.pythonapi:PythonAPI", "numba_array_adaptor", "tuple_getitem")


class _ByAddress(models.TupleModel):  # type: ignore[misc]
    def get_argument_type(self) -> Any:
        pointer = self.get_value_type().as_pointer()
        pointer.is_to_tuple = True
        return pointer

    def as_argument(self, builder: Any, value: Any) -> Any:
        if hasattr(value, "address"):
            return value.address
        address = cgutils.alloca_once(builder, value.type)
        builder.store(value, address)
        return address

    def from_argument(self, builder: Any, address: Any) -> Any:
        return _read(builder, address)


@register_model(types.NamedTuple)  # type: ignore[untyped-decorator]
def _model(manager: Any, kind: Any) -> Any:
    """The tuples of other packages keep numba's way."""
    is_ours = kind.instance_class.__module__.startswith("mastermind_fast.")
    has_arrays = any(isinstance(member, types.Array | types.BaseNamedTuple) for member in kind)
    return (_ByAddress if is_ours and has_arrays else models.TupleModel)(manager, kind)


def is_passed_by_address(kind: Any) -> bool:
    return isinstance(kind, types.NamedTuple) and isinstance(_manager[kind], _ByAddress)


def _read(builder: Any, address: Any) -> Any:
    """A value that remembers where it lies. If only that is used, LLVM drops the load."""
    value = builder.load(address)
    value.address = address
    return value


def field_of(builder: Any, value: Any, index: int) -> Any:
    if hasattr(value, "address"):
        return _read(builder, cgutils.gep_inbounds(builder, value.address, 0, index))
    return builder.extract_value(value, index)


def describe_addresses(context: Any, function: Any) -> None:
    """Tell LLVM that no store changes a tuple, so that it may read the fields once, before a loop."""
    for argument in function.args:
        if hasattr(argument.type, "is_to_tuple"):
            # Numba's first argument is neither aliased nor kept, in the words of this version of LLVM.
            argument.attributes.update(function.args[0].attributes, {"readonly"})
            argument.attributes.dereferenceable = context.get_abi_sizeof(argument.type.pointee)
            argument.attributes.align = context.get_abi_alignment(argument.type.pointee)
            if "alwaysinline" in function.attributes:  # its caller knows as much, and it is dear to merge
                argument.attributes.discard("noalias")


@unbox(types.NamedTuple)  # type: ignore[untyped-decorator]
def _unbox(kind: Any, whole: Any, unboxer: Any) -> Any:
    """Write each array straight into its place. The dispatcher has checked the types."""
    if unboxer.context.enable_nrt or not is_passed_by_address(kind):
        return private("numba.core.boxing:unbox_tuple")(kind, whole, unboxer)
    builder, python, failures = unboxer.builder, unboxer.pyapi, []

    def fill(kind: Any, item: Any, address: Any) -> None:
        if is_passed_by_address(kind):
            for index, member in enumerate(kind):
                fill(
                    member,
                    python.tuple_getitem(item, index),
                    cgutils.gep_inbounds(builder, address, 0, index),
                )
        elif isinstance(kind, types.Array):
            python.numba_array_adaptor(item, builder.bitcast(address, python.voidptr))
        else:
            native = unboxer.unbox(kind, item)
            builder.store(native.value, address)
            failures.append(native.is_error)

    with builder.goto_entry_block():
        address = builder.alloca(unboxer.context.get_value_type(kind))
    fill(kind, whole, address)
    return NativeValue(_read(builder, address), reduce(builder.or_, failures, cgutils.false_bit))
