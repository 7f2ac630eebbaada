"""The one way that we compile a loop."""

from collections.abc import Callable
from functools import cached_property, partial, update_wrapper
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])


def _load_cached(cache: Any, signature: Any, context: Any) -> Any:
    """Numba's own loader first imports its whole compiler, and SciPy, which code already compiled does not need."""
    from numba.core.runtime import rtsys

    rtsys.initialize(context)
    with cache._guard_against_spurious_io_errors():
        return cache._load_overload(signature, context)


class _Kernel:
    """Numba takes half a second to import, so a command that runs no kernel never does."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        update_wrapper(self, function)

    @cached_property
    def _compiled(self) -> Any:
        import numba

        try:
            dispatcher = numba.njit(cache=True, nogil=True)(self._function)
        except RuntimeError:  # Neither cache folder can be written.
            return numba.njit(nogil=True)(self._function)
        dispatcher._cache.load_overload = partial(_load_cached, dispatcher._cache)
        return dispatcher

    @property
    def _numba_type_(self) -> Any:
        """How Numba types this kernel when another calls it."""
        return self._compiled._numba_type_

    def __call__(self, *arguments: object) -> Any:
        return self._compiled(*arguments)


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the code beside the source or else in the user's cache folder.

    Numba notices edits to a kernel's own file only, so a kernel calls no kernel of another file.
    """
    return cast(Function, _Kernel(function))
