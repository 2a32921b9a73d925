"""The vendor's own operators, by their names in torch_npu."""

from collections.abc import Callable
from typing import Any

OPERATORS: dict[str, Callable[..., Any]] = {}
