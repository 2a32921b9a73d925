"""Streams and events."""

import contextlib
from collections.abc import Iterator
from ctypes import c_void_p
from typing import Any, Self

import torch

import acl
from torch_npu import _native
from torch_npu.npu.devices import Device, check, index_of

__all__ = ["Event", "Stream", "current_stream", "default_stream", "set_stream", "stream"]


class Event(torch.Event):
    def __new__(
        cls, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False
    ) -> Self:
        if interprocess:
            raise NotImplementedError("shmsim lacks events that processes share")
        return super().__new__(cls, "npu", enable_timing=enable_timing, blocking=blocking)

    @property
    def npu_event(self) -> int:
        return self.event_id

    def elapsed_time(self, end_event: torch.Event) -> float:
        """PyTorch's own refuses an event of a subclass."""
        self.synchronize()
        end_event.synchronize()
        milliseconds, status = acl.rt.event_elapsed_time(self.event_id, end_event.event_id)
        check(status)
        return milliseconds


class Stream(torch.Stream):
    def __new__(cls, device: Device = None, priority: int = 0, **identity: int) -> Self:
        if identity:
            return super().__new__(cls, **identity)
        return super().__new__(cls, torch.device("npu", index_of(device)), priority=priority)

    @property
    def npu_stream(self) -> int:
        return _native.stream_handle(self)

    @property
    def _as_parameter_(self) -> c_void_p:
        return c_void_p(self.npu_stream)

    def wait_event(self, event: torch.Event) -> None:
        event.wait(self)

    def wait_stream(self, stream: torch.Stream) -> None:
        self.wait_event(stream.record_event())

    def record_event(self, event: Any = None) -> Any:
        event = event or Event()
        event.record(self)
        return event


def _numbered(number: int, device: int) -> Stream:
    kind = torch._C._autograd.DeviceType.PrivateUse1.value
    return Stream(stream_id=number, device_index=device, device_type=kind)


def current_stream(device: Device = None) -> Stream:
    index = index_of(device)
    return _numbered(torch.accelerator.current_stream(index).stream_id, index)


def default_stream(device: Device = None) -> Stream:
    return _numbered(0, index_of(device))


def set_stream(stream: torch.Stream | None) -> None:
    if stream is not None:
        torch.accelerator.set_stream(stream)


@contextlib.contextmanager
def stream(stream: torch.Stream | None) -> Iterator[None]:
    with contextlib.nullcontext() if stream is None else stream:
        yield
