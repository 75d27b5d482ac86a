"""Numba decorators for every kernel, cached through `store`.

Numba's own cache misses edits to a callee in another file, raises on a damaged entry, and shares one index
between writers. Kernels allocate nothing: dropping reference counts halves their compile time.
"""

import gc
import inspect
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from importlib import import_module
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding, ir
from numba.core import caching, ccallback, codegen, compiler, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.extending import intrinsic

from . import store
from .waiting import announce, clock, raise_if_interrupted

types: Any = numba.types
Function = TypeVar("Function", bound=Callable[..., Any])

# These flags allow vectorised sums, but keep NaN and infinity meaningful.
_ARITHMETIC: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz", "arcp"}}
_LARGEST_INLINED = 200  # LLVM instructions
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
# For features of Python that no kernel uses.
_IDLE_PASSES = {
    "WithLifting",
    "InlineClosureLikes",
    "RewriteSemanticConstants",
    "RewriteDynamicRaises",
    "MakeFunctionToJitFunction",
    "FindLiterallyCalls",
    "LiteralUnroll",
    "LiteralPropagationSubPipelinePass",
    "DeadBranchPrune",
    "InlineOverloads",
    "DumpParforDiagnostics",
}


class _Flags(compiler.Flags):
    __slots__ = ()

    def get_mangle_string(self) -> str:
        return "kernel"


class _Library(codegen.JITCodeLibrary):
    """Optimises a kernel once, with its callees in place. Numba's two earlier rounds are for reference counts."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _Pipeline(compiler.Compiler):
    """Skips idle passes, and names a kernel's symbol alike in every process. Numba's name has a counter."""

    def define_pipelines(self) -> Any:
        self.state.func_id.unique_id, self.state.flags.__class__ = 0, _Flags
        self.state.library = _Library(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        (pipeline,) = super().define_pipelines()
        pipeline.passes[:] = [step for step in pipeline.passes if step[0].__name__ not in _IDLE_PASSES]
        return [pipeline]


@cache
def _sources_of(kind: Any) -> list[Any]:
    """The fingerprints of the records in an argument's type. A kernel calls their methods without importing them."""
    record = getattr(kind, "record", kind)
    if not isinstance(record, types.BaseNamedTuple):
        return []
    return [store.fingerprint(inspect.getfile(record.instance_class)), *filter(None, map(_sources_of, record))]


class _Cache(caching.NullCache):
    """Numba copies each callee into its caller and optimises it again, which triples the first run's wait.

    So a large kernel is handed on as an empty module, to be called by its symbol. Each entry lists the kernels
    that it calls in this way, and those are loaded first. A small kernel is always inlined. If callers kept copies
    of it, each would round in its own way, and the copy in use would depend on which was compiled or loaded first.
    """

    def __init__(self, function: Callable[..., Any], source: str) -> None:
        # Read now: the file may be upgraded before this code, already loaded, is compiled.
        self._home, self._fingerprint = (function.__module__, function.__name__), store.fingerprint(source)

    def _key(self, signature: Any, context: Any) -> str:
        machine = numba.__version__, numba.config.BOUNDSCHECK, sys.version, context.codegen().magic_tuple()
        sources = self._fingerprint, [_sources_of(kind) for kind in getattr(signature, "args", signature)]
        return f"{self._home[1]}-{store.digest(self._home, sources, repr(signature), machine)}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        content = store.read(self._key(sig, target_context))
        if content is None:
            announce()
            return None
        rtsys.initialize(target_context)
        callees, separate, payload = pickle.loads(content)
        for (module, name), signature, symbol in callees:
            callee = getattr(import_module(module), name)
            callee.compile(signature)
            if callee.overloads[signature].fndesc.llvm_func_name != symbol:
                return None  # LLVM would abort the process on a missing symbol
        result = compiler.CompileResult._rebuild(target_context, *payload)
        self._hand_on(result, sig, callees, separate)
        return result

    def save_overload(self, sig: Any, cres: Any) -> None:
        library = cres.library
        callees = list(dict.fromkeys(_callees(library)))
        body = library.get_function(cres.fndesc.llvm_func_name)
        separate = str(body).count("\n  ") > _LARGEST_INLINED
        separate = separate and hasattr(sys.modules.get(self._home[0]), self._home[1])
        store.write(self._key(sig, cres.target_context), serialize.dumps((callees, separate, cres._reduce())))
        self._hand_on(cres, sig, callees, separate)
        raise_if_interrupted()

    def _hand_on(self, result: Any, signature: Any, callees: list[Any], separate: bool) -> None:
        library = result.library
        library.callees = [(self._home, signature, result.fndesc.llvm_func_name)] if separate else callees
        if separate:
            library._shared_module = binding.parse_assembly(str(library.codegen._create_empty_module("empty")))


def _callees(library: Any) -> Iterator[Any]:
    for linked in dict.fromkeys(library._linking_libraries):
        yield from linked.callees if hasattr(linked, "callees") else _callees(linked)


@contextmanager
def _numba_enabled() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is for debugging a user's own functions. Ours work only as machine code."""
    config: Any = numba.config
    with global_compiler_lock:
        disabled, config.DISABLE_JIT = config.DISABLE_JIT, False
        try:
            yield
        finally:
            config.DISABLE_JIT = disabled


@contextmanager
def _compiling() -> Iterator[None]:
    """Python would spend much of the wait looking for garbage among the compiler's short-lived objects."""
    with clock.paused(), _numba_enabled():
        thresholds = gc.get_threshold()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        try:
            yield
        finally:
            gc.set_threshold(*thresholds)


def helper(function: Function, **options: Any) -> Function:
    """For a generated function that a `callback` calls."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"} | options
    with _numba_enabled():
        return cast(Function, numba.njit(**options)(function))


def _compiled(function: Function, **options: Any) -> Function:
    dispatcher: Any = helper(function, nogil=True, forceinline=True, pipeline_class=_Pipeline, **_ARITHMETIC, **options)
    dispatcher.compile = _compiling()(dispatcher.compile)
    dispatcher._cache = _Cache(function, function.__code__.co_filename)
    template = dispatcher.get_call_template
    # Otherwise each constant argument, such as 0 or True, compiles the function again.
    dispatcher.get_call_template = lambda args, kws: template(tuple(map(types.unliteral, args)), kws)
    return cast(Function, dispatcher)


class _Kernel(CPUDispatcher):
    """A wrapper for Python takes as long to compile as most kernels, so one is made only if a test asks for it."""

    @cached_property
    def _wrapped(self) -> Any:
        return helper(lambda *arguments: self(*arguments), _nrt=False, no_cpython_wrapper=False)

    def __call__(self, *arguments: Any) -> Any:
        return self._wrapped(*arguments)


def kernel(function: Function) -> Function:
    """For a function that other kernels call."""
    dispatcher: Any = _compiled(function, _nrt=False)
    dispatcher.__class__ = _Kernel
    return cast(Function, dispatcher)


def view(function: Function) -> Function:
    """For a kernel that returns part of an array. With no reference counts it cannot, so it is written out in place."""
    return helper(function, inline="always")


def entry(function: Function) -> Function:
    """For a kernel that Python calls. It releases the GIL."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=False)


def allocating(function: Function) -> Function:
    """For an entry that creates arrays."""
    return _compiled(function, _nrt=True, no_cpython_wrapper=False)


def callback(function: Callable[..., float]) -> Any:
    """Compile a generated function of pointers to machine code that `call` reaches by its `.address`."""
    signature = (types.CPointer(types.float64),) * function.__code__.co_argcount, types.float64
    compiled: Any = ccallback.CFunc(function, signature, {}, {"_nrt": False, **_ARITHMETIC})
    compiled._cache = _Cache(function, __file__)
    with _compiling():
        compiled.compile()
    return compiled


@intrinsic
def call(_typing: Any, address: Any, arrays: Any) -> Any:
    """Call a `callback` on a tuple of contiguous arrays and tuples of floats. Solvers take it as a number."""

    def pointer_to(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            return context.make_array(kind)(context, builder, value).data
        record = getattr(kind, "record", kind)  # a reference is a pointer already
        if set(record) != {types.float64}:
            raise TypeError(f"a kernel takes only floats, not {record}")
        pointer = numba.core.cgutils.alloca_once_value(builder, value) if record is kind else value
        return builder.bitcast(pointer, ir.DoubleType().as_pointer())

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = zip(signature.args[1], numba.core.cgutils.unpack_tuple(builder, arguments[1]), strict=True)
        pointers = [pointer_to(context, builder, kind, value) for kind, value in values]
        target = ir.FunctionType(ir.DoubleType(), [pointer.type for pointer in pointers]).as_pointer()
        return builder.call(builder.inttoptr(arguments[0], target), pointers)

    return types.float64(types.int64, arrays), emit
