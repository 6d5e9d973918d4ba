"""How kernels are compiled, and the two machine instructions that they rest on."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.extending import intrinsic

from registry.measures import clock

Function = TypeVar("Function", bound=Callable[..., Any])

PAUSED, NONE = -2, -1
FUEL = 4_000_000
"""Word operations between two pauses."""


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the result on disk if any of numba's cache folders is writable."""
    # Nothing is allocated, so reference counts (`_nrt`) would only slow the calls between kernels.
    options = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(Function, njit(cache=True, **options)(function))
    except RuntimeError:
        return cast(Function, njit(**options)(function))


def load(function: Callable[..., Any], *arguments: Any) -> None:
    """Make a first call, which may compile.

    LLVM calls back into Python, and a Ctrl-C that lands in such a callback would be printed and dropped.
    """
    dropped: list[BaseException] = []
    usual = sys.unraisablehook

    def keep(unraisable: Any) -> None:
        if isinstance(unraisable.exc_value, KeyboardInterrupt):
            dropped.append(unraisable.exc_value)
        else:
            usual(unraisable)

    sys.unraisablehook = keep
    try:
        with clock.stopped():
            function(*arguments)
    finally:
        sys.unraisablehook = usual
        if dropped:
            raise dropped[0] from None


def _popcount(context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, words: builder.ctpop(words[0])


def _lowest_bit(context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, words: Any) -> Any:
        return builder.cttz(words[0], context.get_constant(types.boolean, False))

    return types.int64(types.uint64), emit


popcount: Callable[[Any], int] = intrinsic(_popcount)
lowest_bit: Callable[[Any], int] = intrinsic(_lowest_bit)
