"""libshmsim's C functions. ctypes lets Python's other threads run during each call."""

import ctypes
import pathlib
from collections.abc import Callable
from typing import Any

_LIBRARY = ctypes.CDLL(str(pathlib.Path(__file__).with_name("libshmsim.so").resolve()))


def function(name: str, result: Any, *parameters: Any) -> Callable[..., Any]:
    return ctypes.CFUNCTYPE(result, *parameters)((name, _LIBRARY))


def status_call(name: str, *parameters: Any) -> Callable[..., int]:
    return function(name, ctypes.c_int, *parameters)


def making(name: str, made: Any, *parameters: Any, first: bool = False) -> Callable[..., Any]:
    """For a function whose last, or first, parameter takes its result. Gives it and the status."""
    out = ctypes.POINTER(made)
    call = status_call(name, *((out, *parameters) if first else (*parameters, out)))

    def make(*arguments: Any) -> tuple[Any, int]:
        result = made()
        status = call(result, *arguments) if first else call(*arguments, result)
        return result.value or 0, status

    return make


def lacking(module: str, name: str) -> AttributeError:
    return AttributeError(f"shmsim lacks {module}.{name}")
