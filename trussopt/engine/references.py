"""Records passed to kernels as one pointer.

Numba passes a named tuple by value, eight words for each array, and inspects every field on a call from Python.
On a small truss that costs more than the arithmetic. A reference has the same fields, and costs nothing to pass.
It also has the record's methods, if they are kernels, so that one algorithm can serve several kinds of record.
"""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, TypeVar, cast

from numba import typeof, types
from numba._dispatcher import compute_fingerprint
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    register_model,
    unbox,
)

from ..compiler import store

Record = TypeVar("Record")
_types: dict[Any, Any] = {}  # `typeof` is far slower than the fingerprint that Numba dispatches on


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


def _copy_fields(c: Any, record: Any, source: Any, target: Any) -> None:
    """Field by field. Numba's own way builds each tuple whole, which takes seconds to compile for a large record."""
    for index, kind in enumerate(record):
        item, field = c.pyapi.tuple_getitem(source, index), cgutils.gep_inbounds(c.builder, target, 0, index)
        if isinstance(kind, types.BaseTuple):
            _copy_fields(c, kind, item, field)
        elif isinstance(kind, types.Array):
            c.pyapi.numba_array_adaptor(item, c.builder.bitcast(field, cgutils.voidptr_t))
        else:
            c.builder.store(c.unbox(kind, item).value, field)


@unbox(_Reference)
def _unbox(reference: _Reference, handle: Any, c: Any) -> Any:
    source = c.pyapi.object_getattr_string(handle, "_record")
    target = cgutils.alloca_once(c.builder, c.context.get_value_type(reference.record))
    _copy_fields(c, reference.record, source, target)
    c.pyapi.decref(source)
    return NativeValue(c.builder.bitcast(target, cgutils.voidptr_t))


def reference_to(record: Record) -> Record:
    """In Python: an object with the record's fields, which kernels receive as a reference."""
    if (key := (type(record), compute_fingerprint(cast(Any, record)))) not in _types:
        _types[key] = _Reference(typeof(record))
    return cast(Record, SimpleNamespace(**cast(Any, record)._asdict(), _record=record, _numba_type_=_types[key]))


def record_of(reference: Record) -> Record:
    """In Python: the record itself, to be part of another."""
    return cast(Record, vars(reference)["_record"])


def nested_references(reference: Any) -> Iterator[tuple[type, Any]]:
    """From a reference's Numba type: the class and the type of it, and of each record inside it."""
    yield reference.record.instance_class, reference
    for field in reference.record:
        if isinstance(field, types.BaseNamedTuple):
            yield from nested_references(_Reference(field))
