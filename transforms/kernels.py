"""The one way that we compile a loop."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the code beside the source or else in the user's cache folder.

    Numba notices edits to a kernel's own file only, so a kernel calls no kernel of another file.
    """
    try:
        return cast(Function, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:  # Neither folder can be written.
        return cast(Function, numba.njit(nogil=True)(function))
