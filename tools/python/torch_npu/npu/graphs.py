"""Capturing a stream's work, and replaying it."""

import contextlib
import weakref
from collections.abc import Iterator
from ctypes import POINTER, c_int, c_void_p

from acl._library import making, status_call
from torch_npu import _native
from torch_npu.npu import streams
from torch_npu.npu.devices import check, synchronize

__all__ = ["NPUGraph", "graph", "graph_pool_handle", "is_current_stream_capturing"]

_MODES = ("global", "thread_local", "relaxed")
_begin = status_call("aclmdlRICaptureBegin", c_void_p, c_int)
_end = making("aclmdlRICaptureEnd", c_void_p, c_void_p)
_status = status_call("aclmdlRICaptureGetInfo", c_void_p, POINTER(c_int), POINTER(c_void_p))
_execute = status_call("aclmdlRIExecuteAsync", c_void_p, c_void_p)
_destroy = status_call("aclmdlRIDestroy", c_void_p)


class NPUGraph:
    """Each graph keeps its own memory, so pools share nothing."""

    def __init__(self) -> None:
        self._handle = 0
        self._memory: _native.GraphMemory | None = None
        self._finalizer: weakref.finalize[..., NPUGraph] | None = None

    def capture_begin(self, pool: object = None, capture_error_mode: str = "global") -> None:
        if streams.current_stream() == streams.default_stream():
            raise RuntimeError("NPU graphs must be captured on a non-default stream")
        self.reset()
        check(_begin(streams.current_stream(), _MODES.index(capture_error_mode)))
        self._memory = _native.GraphMemory.begin_capture()

    def capture_end(self) -> None:
        _native.GraphMemory.end_capture()
        self._handle, status = _end(streams.current_stream())
        check(status)
        self._finalizer = weakref.finalize(self, _destroy, self._handle)

    def replay(self) -> None:
        if not self._handle:
            raise RuntimeError("this graph has not been captured")
        check(_execute(self._handle, streams.current_stream()))

    def pool(self) -> tuple[int, int]:
        return graph_pool_handle()

    def reset(self) -> None:
        if self._finalizer:
            self._finalizer()
        self._handle, self._memory = 0, None


def graph_pool_handle() -> tuple[int, int]:
    return (0, 1)


def is_current_stream_capturing() -> bool:
    status = c_int()
    check(_status(streams.current_stream(), status, c_void_p()))
    return status.value != 0


@contextlib.contextmanager
def graph(
    npu_graph: NPUGraph,
    pool: object = None,
    stream: streams.Stream | None = None,
    auto_dispatch_capture: bool = False,
    capture_error_mode: str = "global",
) -> Iterator[None]:
    """`auto_dispatch_capture` concerns only operators of the vendor's that shmsim lacks."""
    synchronize()
    with streams.stream(stream or streams.Stream()):
        npu_graph.capture_begin(pool, capture_error_mode)
        try:
            yield
        finally:
            npu_graph.capture_end()
