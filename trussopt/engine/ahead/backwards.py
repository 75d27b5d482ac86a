"""Compiling an entry's kernels from the last that it calls, so as to meet a process that starts from the first."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, get_type_hints

from numba import typeof, types
from numba.core.dispatcher import Dispatcher

from ..qp import Subproblem
from ..references import nested_references
from ..space import Space
from ..truss import Truss

_BY_VALUE = Subproblem, Space, Truss  # kernels take these records whole, and not by reference


def _callees(kernel: Any, records: list[type]) -> Iterator[Any]:
    """In the order of its source. A method of any of the `records` may be one."""
    function = kernel.py_func
    for name in function.__code__.co_names:
        found = function.__globals__.get(name), *(getattr(record, name, None) for record in records)
        yield from (each for each in found if isinstance(each, Dispatcher))


def _type_of(annotation: Any, known: dict[Any, Any]) -> Any:
    """Raises KeyError where the annotation does not settle it, as an array's does not."""
    if annotation in (int, float, bool):
        return typeof(annotation())
    if annotation in known or not hasattr(annotation, "_fields"):
        return known[annotation]
    fields = [_type_of(each, {}) for each in get_type_hints(annotation).values()]
    return types.BaseTuple.from_types(fields, annotation)


def compile_backwards(entry: Any, samples: dict[Any, Any]) -> None:
    """`samples` has a reference for each annotation that stands for one, unless that is inside another."""
    known = {annotation: typeof(sample) for annotation, sample in samples.items()}
    inner = {record: kind for sample in known.values() for record, kind in nested_references(sample)}
    known, seen = {record: kind for record, kind in inner.items() if record not in _BY_VALUE} | known, set()

    def visit(kernel: Any) -> None:
        seen.add(kernel)
        for callee in reversed(list(_callees(kernel, list(inner)))):
            if callee not in seen:
                visit(callee)
        parameters = [hint for name, hint in get_type_hints(kernel.py_func).items() if name != "return"]
        if len(parameters) == kernel.py_func.__code__.co_argcount and kernel.targetoptions.get("inline") != "always":
            with suppress(KeyError):  # its caller compiles it
                kernel.compile(tuple(_type_of(hint, known) for hint in parameters))

    visit(entry)
