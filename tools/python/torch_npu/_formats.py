"""The order in which a tensor's storage holds its elements."""

import enum

import torch

from torch_npu import _native, npu


class Format(enum.IntEnum):
    UNDEFINED = -1
    NCHW = 0
    NHWC = 1
    ND = 2
    FRACTAL_NZ = 29
    NCDHW = 30


def get_npu_format(tensor: torch.Tensor) -> Format:
    return Format(_native.get_npu_format(tensor))


def npu_format_cast(tensor: torch.Tensor, acl_format: int | torch.Tensor) -> torch.Tensor:
    wanted = get_npu_format(acl_format) if isinstance(acl_format, torch.Tensor) else acl_format
    if wanted == Format.FRACTAL_NZ and not npu.config.allow_internal_format:
        wanted = Format.ND
    return _native.npu_format_cast(tensor.detach(), wanted)


def npu_format_cast_(tensor: torch.Tensor, acl_format: int | torch.Tensor) -> torch.Tensor:
    tensor.data = npu_format_cast(tensor, acl_format)
    return tensor
