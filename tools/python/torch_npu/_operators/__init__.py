"""The vendor's own operators, by their names in torch_npu.

Each is written in PyTorch from its documented formula, so it runs on the CPU in stream order.
"""

from collections.abc import Callable
from typing import Any

from torch_npu._operators.normalization import npu_rms_norm
from torch_npu._operators.quantization import (
    npu_quant_matmul,
    npu_trans_quant_param,
)

OPERATORS: dict[str, Callable[..., Any]] = {
    operator.__name__: operator
    for operator in (npu_quant_matmul, npu_rms_norm, npu_trans_quant_param)
}
