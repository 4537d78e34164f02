"""Plain Python loops over bytes and arrays, which Numba compiles once the input is large enough to repay it.

A compiled loop is a hundred times quicker and lets other threads run, but Numba takes half a second to load.
Indexes are checked either way, so no input can make a loop touch memory that is not its own.
"""

import functools
import inspect
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from queuescope.digests import digest_sources

# About as much text as the interpreter scans while Numba would load.
INTERPRETED_BYTES = 1 << 20

Function = TypeVar("Function", bound=Callable[..., Any])

_CHECKED: dict[str, Any] = {"boundscheck": True}
# Counting references to arrays would take longer than the loops themselves. Without it they cannot allocate.
_UNCOUNTED = {"_nrt": False}

_helpers: list[Callable[..., Any]] = []
_bytes_expected = 0
_loading = threading.Lock()


def expect(size: int) -> None:
    """Say that kernels are about to be given this much text, or what was made of it."""
    global _bytes_expected
    _bytes_expected += size


def kernel(function: Function) -> Function:
    """Marks a loop. It fills arrays that it is given, and makes none."""

    @functools.wraps(function)
    def run(*arguments: Any) -> Any:
        if _bytes_expected >= INTERPRETED_BYTES:
            return compiled(function, **_UNCOUNTED)(*arguments)
        # The interpreter indexes a view faster than an array, and gets ints that cannot overflow.
        return function(
            *(each.data if isinstance(each, np.ndarray) and each.flags.aligned else each for each in arguments)
        )

    return cast(Function, run)


def helper(function: Function) -> Function:
    """Marks a function that kernels call."""
    _helpers.append(function)
    return function


@helper
def unsigned(index: int) -> int:
    """An index as it is. The compiler now knows that it is not negative, and does not allow for that at each use."""
    return index & 0x7FFFFFFF


def compiled(function: Function, **options: Any) -> Function:
    """The function as machine code, which is kept on disk after its first call."""
    with _loading:
        return cast(Function, _compiled(function, **options))


@functools.cache
def _digest_of(folder: Path) -> str:
    return digest_sources(Path(__file__), folder)


@functools.cache
def _compiled(function: Callable[..., Any], **options: Any) -> Any:
    import numba.extending

    while _helpers:
        numba.extending.register_jitable(forceinline=True, **_CHECKED, **_UNCOUNTED)(_helpers.pop())
    # Numba's cache goes by this name and by the function's own file, and would miss a change to what it imports.
    function.__qualname__ += _digest_of(Path(inspect.getfile(function)).parent)
    try:
        return numba.njit(cache=True, nogil=True, **_CHECKED, **options)(function)
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return numba.njit(nogil=True, **_CHECKED, **options)(function)
