"""The numba decorators that all kernels use. Import this only when a kernel is about to run.

Compiled code allocates nothing: its arrays come from `Job.empty`, so the budget sees them all.
That also lets numba drop reference counting (`_nrt=False`), which is slow to compile and to run.
"""

import contextlib
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import cgutils, event
from numba.extending import intrinsic

from ductda.kernels.cache import KernelCache
from ductda.kernels.job import Flags, Stopped, worker

Function = TypeVar("Function", bound=Callable[..., Any])

VECTOR_WORDS = 8
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the interpreter lock, and is cached."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    # numba tries the package's folder, then the user's cache. With neither, each run compiles.
    with contextlib.suppress(RuntimeError):
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inline(function: Function) -> Function:
    """Like `helper`, for a small function in an inner loop."""
    options = {"no_cpython_wrapper": True, "forceinline": True, **_OPTIONS}
    return cast(Function, numba.njit(**options)(function))


def _atomic_load(_typing_context: Any, flags: Any) -> Any:
    """Read `flags[0]` afresh: the compiler may move a plain read out of a loop."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array = context.make_array(flags)(context, builder, arguments[0])
        return builder.load_atomic(array.data, "monotonic", 1)

    return numba.uint8(flags), generate


def _prefetch(_typing_context: Any, array: Any, index: Any) -> Any:
    """Start fetching `array[index]` into the cache, so that several misses can overlap."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        step = builder.extract_value(view.strides, 0)
        offset = builder.mul(context.cast(builder, arguments[1], index, numba.intp), step)
        address = cgutils.pointer_add(builder, view.data, offset, cgutils.voidptr_t)
        # A read (0), to be kept in every level (3), of data (1).
        operands = [address, *map(cgutils.int32_t, (0, 3, 1))]
        types = [operand.type for operand in operands]
        signature = cgutils.ir.FunctionType(cgutils.ir.VoidType(), types)
        builder.call(
            cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0"), operands
        )
        return context.get_dummy_value()

    return numba.void(array, index), generate


def _popcount(_typing_context: Any, word: Any) -> Any:
    """The number of bits that are 1."""
    return word(word), lambda _context, builder, _signature, words: builder.ctpop(words[0])


def _shared_bits(_typing_context: Any, one: Any, other: Any, start: Any) -> Any:
    """Count the 1s that two rows of 64-bit words share, in `VECTOR_WORDS` words from `start`."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        ir, size = cgutils.ir, 8 * VECTOR_WORDS
        octets, short = ir.VectorType(ir.IntType(8), size), ir.IntType(16)

        def load(kind: Any, row: Any) -> Any:
            data = context.make_array(kind)(context, builder, row).data
            words = builder.gep(data, [arguments[2]])
            return builder.load(builder.bitcast(words, octets.as_pointer()), align=8)

        def call(name: str, result: Any, value: Any) -> Any:
            signature = ir.FunctionType(result, [value.type])
            function = cgutils.get_or_insert_function(builder.module, signature, name)
            return builder.call(function, [value])

        both = builder.and_(load(one, arguments[0]), load(other, arguments[1]))
        counts = call(f"llvm.ctpop.v{size}i8", octets, both)
        widened = builder.zext(counts, ir.VectorType(short, size))
        total = call(f"llvm.vector.reduce.add.v{size}i16", short, widened)
        return builder.zext(total, ir.IntType(64))

    return numba.int64(one, other, numba.int64), generate


popcount = intrinsic(_popcount)
shared_bits = intrinsic(_shared_bits)
_is_raised = intrinsic(_atomic_load)
prefetch = intrinsic(_prefetch)


@inline
def poll(stop: Flags) -> None:
    """Leave the kernel if its job has been stopped. Call it in every loop that can be long."""
    if _is_raised(stop):
        raise Stopped


class _CompilerWatch(event.Listener):  # type: ignore[misc]
    """Announces compilation once, and lets Ctrl-C end it between two compiler passes."""

    announced = False

    def on_start(self, _event: Any) -> None:
        job = getattr(worker, "job", None)
        if job is None:
            return
        if job.stop[0]:
            raise Stopped
        if not (self.announced or job.quiet):
            self.announced = True
            print("Compiling for this machine; later runs skip this step.", file=sys.stderr)

    def on_end(self, _event: Any) -> None:
        pass


event.register("numba:run_pass", _CompilerWatch())
