"""The vendor's torch_npu brings this package, and many programs import it without using it.

Its graph compiler is not simulated.
"""

from typing import NoReturn

from acl._library import lacking
from torchair.configs.compiler_config import CompilerConfig

__all__ = ["CompilerConfig"]


def __getattr__(name: str) -> NoReturn:
    raise lacking("torchair", name)
