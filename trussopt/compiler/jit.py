"""Numba decorators for every kernel, cached through `store`.

Numba's own cache misses edits to a callee in another file, raises on a damaged entry, and shares one index
between writers. Kernels allocate nothing: dropping reference counts halves their compile time.
"""

import pickle
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import caching, ccallback, compiler, serialize, types
from numba.core.runtime import rtsys
from numba.extending import intrinsic

from . import store

Function = TypeVar("Function", bound=Callable[..., Any])

# These flags allow vectorised sums, but keep NaN and infinity meaningful.
_ARITHMETIC: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz", "arcp"}}
_POINTERS = 5
_SIGNATURE = (types.CPointer(types.float64),) * _POINTERS, types.float64

# Each is called before a kernel is compiled, so that an interface can explain the wait.
compile_listeners: list[Callable[[], None]] = []


class _Cache(caching.NullCache):
    def __init__(self, name: str, module: str) -> None:
        self._name, self._module = name, module

    def _key(self, signature: Any, context: Any) -> str:
        machine = numba.__version__, sys.version, context.codegen().magic_tuple()
        return f"{self._name}-{store.digest(store.fingerprint(self._module), repr(signature), machine)}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        content = store.read(self._key(sig, target_context))
        if content is None:
            for listener in compile_listeners[:]:
                listener()
            return None
        rtsys.initialize(target_context)
        return compiler.CompileResult._rebuild(target_context, *pickle.loads(content))

    def save_overload(self, sig: Any, cres: Any) -> None:
        store.write(self._key(sig, cres.target_context), serialize.dumps(cres._reduce()))


def _compiled(function: Function, **options: Any) -> Function:
    dispatcher: Any = numba.njit(nogil=True, no_cfunc_wrapper=True, **_ARITHMETIC, **options)(function)
    dispatcher._cache = _Cache(function.__name__, function.__code__.co_filename)
    template = dispatcher.get_call_template
    # Otherwise each constant argument, such as 0 or True, compiles the function again.
    dispatcher.get_call_template = lambda args, kws: template(tuple(map(types.unliteral, args)), kws)
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """For a function that only other kernels call. It has no Python wrapper: calling it from Python crashes."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True)


def entry(function: Function) -> Function:
    """For a kernel that Python calls. It releases the GIL."""
    return _compiled(function, _nrt=False)


def allocating(function: Function) -> Function:
    """For an entry that creates arrays."""
    return _compiled(function, _nrt=True)


def callback(function: Callable[..., float]) -> Any:
    """Compile a generated function of five arrays to machine code that `call` reaches by its `.address`."""
    compiled: Any = ccallback.CFunc(function, _SIGNATURE, {}, {"_nrt": False, **_ARITHMETIC})
    compiled._cache = _Cache(function.__name__, __file__)
    compiled.compile()
    return compiled


@intrinsic
def call(_typing: Any, address: Any, arrays: Any) -> Any:
    """Call a `callback` on a tuple of contiguous arrays. Solvers take it as a number, so they compile only once."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = zip(signature.args[1], numba.core.cgutils.unpack_tuple(builder, arguments[1]), strict=True)
        pointers = [context.make_array(kind)(context, builder, value).data for kind, value in values]
        target = ir.FunctionType(ir.DoubleType(), [pointer.type for pointer in pointers]).as_pointer()
        return builder.call(builder.inttoptr(arguments[0], target), pointers)

    return types.float64(types.int64, arrays), emit
