"""The kernels of kernels.cpp, for the tests and for the scripts that they run."""

import contextlib
import ctypes
import os

import torch


def _launch(name, tensor, *numbers):
    call = getattr(ctypes.CDLL(os.environ["TEST_KERNELS"]), f"launch_{name}")
    address = tensor if isinstance(tensor, int) else tensor.data_ptr()
    call(torch.npu.current_stream(), ctypes.c_void_p(address), *numbers)


def fill(tensor, value, count=None):
    _launch("fill", tensor, count or tensor.numel(), value)


def await_flag(flag):
    _launch("await_flag", flag)


@contextlib.contextmanager
def held_stream():
    """Nothing on the current stream can run meanwhile, so a call that waits for it hangs."""
    flag = torch.zeros(16, dtype=torch.int32, device="npu")
    torch.npu.synchronize()
    await_flag(flag)
    try:
        yield
    finally:
        with torch.npu.stream(torch.npu.Stream()):
            flag[:1].fill_(1)
        torch.npu.current_stream().synchronize()
