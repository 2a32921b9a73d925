"""shmsim's stand-in for CANN SHMEM's Python package."""

import math
from collections.abc import Sequence
from typing import Any

import torch

from acl._library import lacking
from shmem import _pyshmem
from torch_npu import _native


def aclshmem_create_tensor(
    shape: Sequence[int], dtype: torch.dtype = torch.float32, device_id: int = 0
) -> torch.Tensor:
    """Collective. The tensor lies on the symmetric heap until `aclshmem_free_tensor`."""
    size = math.prod(shape) * dtype.itemsize
    block = _native.bytes_at(_pyshmem.aclshmem_malloc(size), size, torch.device("npu", device_id))
    return block.view(dtype).view(tuple(shape))


def aclshmem_free_tensor(tensor: torch.Tensor) -> None:
    _pyshmem.aclshmem_free(tensor.data_ptr())


def __getattr__(name: str) -> Any:
    # The vendor's package keeps a misspelling.
    found = getattr(_pyshmem, "aclshmem_finalize" if name == "aclshmem_finialize" else name, None)
    if found is None or name.startswith("_"):
        raise lacking(__name__, name)
    return found
