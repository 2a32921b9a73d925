"""Choosing a device, and asking about it."""

import contextlib
import dataclasses
import types
from collections.abc import Iterator
from typing import Any, TypeAlias

import torch

import acl
from torch_npu import _native

__all__ = [
    "config",
    "current_device",
    "device",
    "device_count",
    "device_of",
    "get_device_name",
    "get_device_properties",
    "init",
    "is_available",
    "is_bf16_supported",
    "is_initialized",
    "set_compile_mode",
    "set_device",
    "synchronize",
]

Device: TypeAlias = torch.device | str | int | None

config = types.SimpleNamespace(allow_internal_format=True)
device_count = _native.device_count
current_device = _native.chosen_device
_is_in_bad_fork = _native.is_in_bad_fork


@dataclasses.dataclass(frozen=True)
class Properties:
    name: str
    total_memory: int
    cube_core_num: int
    vector_core_num: int
    L2_cache_size: int


def index_of(chosen: Device) -> int:
    if chosen is not None and not isinstance(chosen, int):
        named = torch.device(chosen)
        if named.type != "npu":
            raise ValueError(f"Expected a npu device, but got: {named}")
        return index_of(named.index)
    if chosen is None:
        return current_device()
    if not 0 <= chosen < torch.iinfo(torch.int8).max:
        raise ValueError(f"PyTorch has no device npu:{chosen}; its numbers are 0 to 126")
    return chosen


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(acl.get_recent_err_msg())


def is_available() -> bool:
    return True


def is_bf16_supported() -> bool:
    return not get_device_name().startswith("Ascend310P")


def is_initialized() -> bool:
    return any(map(_native.is_open, range(device_count()))) and not _is_in_bad_fork()


def init() -> None:
    set_device(current_device())


def _lazy_init() -> None:
    """PyTorch calls this before it uses any device. Each opens when it is first used."""


def set_device(device: Device) -> None:
    index = index_of(device)
    _native.set_device(index)
    torch.accelerator.set_device_index(index)  # Else PyTorch's own waits take it for unused.


def set_compile_mode(jit_compile: bool = False) -> None:
    """Both modes compute the same, and here the CPU does."""


@contextlib.contextmanager
def device(device: Device) -> Iterator[None]:
    with torch.accelerator.device_index(index_of(device)):
        yield


def device_of(tensor: Any) -> contextlib.AbstractContextManager[None]:
    return device(tensor.device) if tensor.is_npu else contextlib.nullcontext()


def synchronize(device: Device = None) -> None:
    _native.synchronize(index_of(device))


def get_device_name(device: Device = None) -> str:
    return acl.get_soc_name()


def get_device_properties(device: Device = None) -> Properties:
    def attribute(code: int) -> int:
        value, status = acl.rt.get_device_info(index_of(device), code)
        check(status)
        return value

    return Properties(
        get_device_name(),
        total_memory=attribute(301),
        cube_core_num=attribute(102),
        vector_core_num=attribute(201),
        L2_cache_size=attribute(302),
    )
