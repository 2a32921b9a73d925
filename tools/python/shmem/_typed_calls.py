"""The calls of SHMEM's host API that exist for each type or width, and that map one for one."""

import ctypes
from collections.abc import Callable, Iterator
from ctypes import c_int, c_int32, c_size_t, c_ssize_t, c_uint32, c_void_p
from typing import Any

from acl._library import function

Signature = tuple[str, Any, *tuple[Any, ...]]

_TYPES: dict[str, Any] = {
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "char": ctypes.c_int8,
    **{
        name: getattr(ctypes, f"c_{name}")
        for name in (f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
    },
}
_ADDRESS = c_void_p
_STRIDED = (_ADDRESS, _ADDRESS, c_ssize_t, c_ssize_t, c_size_t, c_int)
_SIGNALLING = (_ADDRESS, _ADDRESS, c_size_t, _ADDRESS, c_int32, c_int, c_int)


def _transfers(spell: Callable[[str], str], count: Any) -> Iterator[Signature]:
    for way in ("put", "get"):
        yield spell(f"i{way}"), None, *_STRIDED
        for ending in ("", "_nbi"):
            yield spell(way) + ending, None, _ADDRESS, _ADDRESS, count, c_int
    for ending in ("_signal", "_signal_nbi"):
        yield spell("put") + ending, None, *_SIGNALLING


def _waits(stem: str, value: Any) -> Iterator[Signature]:
    yield f"{stem}_wait", None, _ADDRESS, value
    yield f"{stem}_wait_until", None, _ADDRESS, c_int, value
    yield f"{stem}_test", None, _ADDRESS, c_int, value, _ADDRESS
    yield f"{stem}_test_all_vector", None, _ADDRESS, c_size_t, _ADDRESS, c_int, _ADDRESS, _ADDRESS
    for ending, wanted in (("", value), ("_vector", _ADDRESS)):
        words, rest = (_ADDRESS, c_size_t), (_ADDRESS, c_int, wanted)
        yield f"{stem}_wait_until_all{ending}", None, *words, *rest
        for verb in ("wait_until", "test"):
            yield f"{stem}_{verb}_any{ending}", None, *words, *rest, _ADDRESS
            yield f"{stem}_{verb}_some{ending}", None, *words, _ADDRESS, *rest, _ADDRESS


def _signatures() -> Iterator[Signature]:
    for bits in (8, 16, 32, 64, 128):
        yield from _transfers(f"aclshmem_{{}}{bits}".format, c_uint32)
    for name, value in _TYPES.items():
        stem = f"aclshmem_{name}"
        yield from _transfers(f"{stem}_{{}}".format, c_size_t)
        yield f"{stem}_p", None, _ADDRESS, value, c_int
        yield f"{stem}_g", value, _ADDRESS, c_int
        if name != "double":
            yield from _waits(stem, value)
    for way in ("put", "get"):
        copy = (_ADDRESS, _ADDRESS, c_size_t, c_int)
        yield f"aclshmem_{way}mem", None, *copy
        yield f"aclshmem_{way}mem_nbi", None, *copy
        yield f"aclshmemx_{way}mem_on_stream", None, *copy, _ADDRESS
    for ending in ("", "_nbi"):
        yield f"aclshmemx_putmem_signal{ending}", None, *_SIGNALLING
    yield "aclshmemx_signal_op_on_stream", None, _ADDRESS, c_int32, c_int, c_int, _ADDRESS
    yield "aclshmemx_signal_wait_until_on_stream", None, _ADDRESS, c_int, c_int32, _ADDRESS
    yield "aclshmem_signal_wait_until", None, _ADDRESS, c_int, c_int32
    yield "aclshmemx_quiet_on_stream", None, _ADDRESS
    yield "aclshmem_free", None, _ADDRESS
    yield "aclshmem_global_exit", None, c_int
    yield "aclshmem_finalize", c_int
    yield "aclshmemx_finalize", c_int, ctypes.c_uint64


def typed_calls() -> dict[str, Callable[..., Any]]:
    calls = {signature[0]: function(*signature) for signature in _signatures()}
    # The vendor's Python has these under both prefixes.
    sized = [name for name in calls if name.startswith("aclshmem_put") and "_signal" in name]
    return calls | {name.replace("aclshmem_", "aclshmemx_"): calls[name] for name in sized}
