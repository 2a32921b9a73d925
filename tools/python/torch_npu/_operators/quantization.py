"""Products of 8-bit integers, and the words that scale them."""

from typing import Any

import torch

# A scale word has the upper 19 bits of a float32, a signed offset of 9 bits, and a bit that makes
# 8-bit results signed.
_SCALE_BITS = 0xFFFF_E000
_OFFSET_AT = 37
_SIGNED = 1 << 46


def npu_trans_quant_param(
    scale: torch.Tensor, offset: torch.Tensor | None = None, **others: Any
) -> torch.Tensor:
    _refuse("npu_trans_quant_param", others)
    words = scale.float().contiguous().view(torch.int32).long() & _SCALE_BITS | _SIGNED
    if offset is None:
        return words
    return words | (offset.round().clamp(-256, 255).long() & 0x1FF) << _OFFSET_AT


def npu_quant_matmul(
    x1: torch.Tensor,
    x2: torch.Tensor,
    scale: torch.Tensor,
    *,
    offset: torch.Tensor | None = None,
    pertoken_scale: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
    output_dtype: torch.dtype | None = None,
    **others: Any,
) -> torch.Tensor:
    """An integer bias is added before the scales, and any other after them."""
    _refuse("npu_quant_matmul", others)
    wanted = output_dtype or torch.int8
    for name, given, types in (
        ("x1", x1.dtype, [torch.int8]),
        ("x2", x2.dtype, [torch.int8]),
        ("scale", scale.dtype, [torch.int64, torch.float32, torch.bfloat16]),
        ("output_dtype", wanted, [torch.int8, torch.float16, torch.bfloat16]),
    ):
        if given not in types:
            raise NotImplementedError(f"shmsim's npu_quant_matmul lacks {name} of {given}")
    if offset is not None and (wanted != torch.int8 or scale.dtype == torch.int64):
        raise ValueError("npu_quant_matmul: offset is for int8 results with a float scale")
    by_words = wanted != torch.bfloat16 and pertoken_scale is None
    if not by_words and (scale.dtype == torch.int64 or wanted == torch.int8):
        raise ValueError(
            "npu_quant_matmul: bfloat16 results and pertoken_scale go with neither "
            "an int64 scale nor int8 results"
        )

    # float64 holds every such sum, and its products are far faster than those of integers.
    sums = x1.double() @ x2.double()
    if bias is not None and not bias.is_floating_point():
        sums, bias = sums + bias, None
    if by_words and scale.dtype != torch.int64:
        scale = npu_trans_quant_param(scale, offset)
    factors = (scale & _SCALE_BITS).int().view(torch.float32) if by_words else scale.float()
    result = sums.float() * factors
    if pertoken_scale is not None:
        result = result * pertoken_scale.unsqueeze(-1)
    if bias is not None:
        result = result + bias.float()
    if wanted == torch.int8:
        offsets = ((scale >> _OFFSET_AT & 0x1FF) ^ 0x100) - 0x100
        result = (result.round().clamp(-256, 255) + offsets).clamp(-128, 127)
    return result.to(wanted)


def _refuse(operator: str, arguments: dict[str, Any]) -> None:
    for name, value in arguments.items():
        if value is not None:
            raise NotImplementedError(f"shmsim's {operator} lacks the argument {name}")
