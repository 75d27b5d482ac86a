"""Records passed to kernels as one pointer.

Numba passes a named tuple by value, eight words for each array, and inspects every field on a call from Python.
On a small truss that costs more than the arithmetic. A reference has the same fields, and costs nothing to pass.
It also has the record's methods, if they are kernels, so that one algorithm can serve several kinds of record.
"""

from typing import Any, TypeVar, cast

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    box,
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    register_model,
    unbox,
)

from ..compiler import store
from ..compiler.jit import entry

Record = TypeVar("Record")
_MOST_WORDS = 4096  # in a record


class _Reference(types.Type):
    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"reference_{store.digest(str(record))}")  # it is part of every symbol's name


class _Method(types.BoundFunction):
    """A call to it is a direct call to the kernel."""

    def __init__(self, reference: _Reference, name: str) -> None:
        self.this, self.kernel = reference, types.Dispatcher(getattr(reference.record.instance_class, name))
        types.Type.__init__(self, f"{reference}.{name}")

    @property
    def key(self) -> str:
        return str(self.name)

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        return self.kernel.get_call_type(context, (self.this, *args), kws).as_method()

    def get_impl_key(self, sig: Any) -> Any:
        return self.kernel.get_impl_key(sig)


register_model(_Reference)(models.OpaqueModel)
register_model(_Method)(models.OpaqueModel)


@infer_getattr
class _Fields(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        """A record inside a record is a reference too."""
        field = dict(zip(reference.record.fields, reference.record, strict=True)).get(name)
        if field is None and hasattr(reference.record.instance_class, name):
            return _Method(reference, name)
        return _Reference(field) if isinstance(field, types.BaseNamedTuple) else field


def _pointer(context: Any, builder: Any, record: Any, address: Any) -> Any:
    return builder.bitcast(address, context.get_value_type(record).as_pointer())


@lower_getattr_generic(_Reference)
def _field(context: Any, builder: Any, reference: _Reference, address: Any, name: str) -> Any:
    index = reference.record.fields.index(name)
    field = cgutils.gep_inbounds(builder, _pointer(context, builder, reference.record, address), 0, index)
    if isinstance(reference.record[index], types.BaseNamedTuple):
        return builder.bitcast(field, address.type)
    return builder.load(field)


@intrinsic
def by_reference(_typing: Any, record: Any) -> Any:
    """In a kernel: a reference to a record, which lasts until that kernel returns."""
    if isinstance(record, _Reference):
        return record(record), lambda _context, _builder, _signature, values: values[0]

    def lower(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.bitcast(cgutils.alloca_once_value(builder, values[0]), cgutils.voidptr_t)

    return _Reference(record)(record), lower


@intrinsic
def by_value(_typing: Any, reference: Any) -> Any:
    """In a kernel: the record itself, for a kernel that takes it so."""

    def lower(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load(_pointer(context, builder, reference.record, values[0]))

    return reference.record(reference), lower


@intrinsic
def _store(_typing: Any, record: Any, address: Any) -> Any:
    def lower(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        if context.get_abi_sizeof(values[0].type) > 8 * _MOST_WORDS:
            raise TypeError(f"{record} is too large for a reference")
        pointer = builder.inttoptr(values[1], cgutils.voidptr_t)
        builder.store(values[0], _pointer(context, builder, record, pointer))
        return pointer

    return _Reference(record)(record, address), lower


class _Handle:
    """A reference as Python holds it. It keeps the record's arrays alive."""

    def __init__(self, kind: _Reference, address: int) -> None:
        self._numba_type_, self._address = kind, address


@box(_Reference)
def _box(reference: _Reference, address: Any, c: Any) -> Any:
    arguments = c.pyapi.unserialize(c.pyapi.serialize_object(reference)), c.box(types.voidptr, address)
    maker = c.pyapi.unserialize(c.pyapi.serialize_object(_Handle))
    handle = c.pyapi.call_function_objargs(maker, arguments)
    for made in (maker, *arguments):
        c.pyapi.decref(made)
    return handle


@unbox(_Reference)
def _unbox(_reference: _Reference, handle: Any, c: Any) -> Any:
    number = c.pyapi.object_getattr_string(handle, "_address")
    address = c.pyapi.long_as_voidptr(number)
    c.pyapi.decref(number)
    return NativeValue(address)


@entry
def _stored(record: Any, memory: Any) -> Any:
    return _store(record, memory.ctypes.data)


def reference_to(record: Record) -> Record:
    """In Python: an object with the record's fields, which kernels receive as a reference."""
    memory = np.empty(_MOST_WORDS)
    handle = _stored(record, memory)
    vars(handle).update(cast(Any, record)._asdict(), _memory=memory, _record=record)
    return cast(Record, handle)


def record_of(reference: Record) -> Record:
    """In Python: the record itself, to be part of another."""
    return cast(Record, vars(reference)["_record"])
