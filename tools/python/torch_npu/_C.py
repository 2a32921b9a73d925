"""The private names of the vendor's package that other projects use."""

import types
from collections.abc import Mapping
from typing import Any, NoReturn

import torch

from acl._library import lacking
from torch_npu import _native

_distributed_c10d = types.SimpleNamespace(ProcessGroupHCCL=_native.ProcessGroupHCCL)


def _construct_storage_from_data_pointer(
    data_ptr: int, device: torch.device, nbytes: int
) -> torch.UntypedStorage:
    return _native.bytes_at(data_ptr, nbytes, torch.device(device)).untyped_storage()


def _construct_NPU_Tensor_From_Storage_And_Metadata(
    metadata: Mapping[str, Any], storage: torch.UntypedStorage
) -> torch.Tensor:
    tensor = torch.empty(0, dtype=metadata["dtype"], device=storage.device)
    return tensor.set_(storage, metadata["storage_offset"], metadata["size"], metadata["stride"])


def _npu_getCurrentRawStream(device: int) -> int:
    return _native.stream_handle(torch.accelerator.current_stream(device))


def __getattr__(name: str) -> NoReturn:
    raise lacking(__name__, name)
