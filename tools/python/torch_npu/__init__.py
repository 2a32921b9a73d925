"""shmsim's stand-in for torch_npu: PyTorch's device `npu`, on simulated NPUs."""

import pathlib
from collections.abc import Callable
from typing import Any

import torch

_BUILT_FOR = pathlib.Path(__file__).with_name("built_for.txt").read_text().strip()
if str(torch.__version__) != _BUILT_FOR:
    raise ImportError(
        f"shmsim's torch_npu was built for PyTorch {_BUILT_FOR}, and this is {torch.__version__}. "
        "Install that version, or build the backend for this one: see shmsim's docs/pytorch.md"
    )

# Loaded on its own, libshmsim binds to its Protobuf. Through the backend it could find PyTorch's.
import acl  # noqa: E402, F401
from torch_npu import _C, _hccl, _process, npu, profiler, utils  # noqa: E402
from torch_npu._formats import (  # noqa: E402
    Format,
    get_npu_format,
    npu_format_cast,
    npu_format_cast_,
)
from torch_npu._operators import OPERATORS  # noqa: E402

__all__ = [
    "_C",
    "Format",
    "get_npu_format",
    "npu",
    "npu_format_cast",
    "npu_format_cast_",
    "profiler",
    "utils",
]
__version__ = f"{_BUILT_FOR.partition('+')[0]}+shmsim"


def __getattr__(name: str) -> Callable[..., Any]:
    if name in OPERATORS:
        return OPERATORS[name]
    raise AttributeError(f"shmsim lacks torch_npu.{name}")


torch.utils.rename_privateuse1_backend("npu")
torch._register_device_module("npu", npu)
torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)
_process.begin()
_hccl.register()
