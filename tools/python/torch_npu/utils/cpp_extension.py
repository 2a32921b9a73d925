"""For a setup.py that builds an extension."""

import os
import pathlib
from collections.abc import Sequence
from typing import Any

from torch.utils.cpp_extension import CppExtension

PYTORCH_NPU_INSTALL_PATH = str(pathlib.Path(__file__).parents[1])


def NpuExtension(name: str, sources: Sequence[str], *arguments: Any, **options: Any) -> Any:
    additions = {
        "include_dirs": os.path.join(PYTORCH_NPU_INSTALL_PATH, "include"),
        "library_dirs": os.path.join(PYTORCH_NPU_INSTALL_PATH, "lib"),
        "libraries": "torch_npu",
    }
    for option, addition in additions.items():
        options[option] = [*options.get(option, []), addition]
    return CppExtension(name, sources, *arguments, **options)
