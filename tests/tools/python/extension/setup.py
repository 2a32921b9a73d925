import os

from setuptools import setup
from torch.utils.cpp_extension import BuildExtension

from torch_npu.utils.cpp_extension import NpuExtension

setup(
    name="filling",
    ext_modules=[
        NpuExtension(
            "filling",
            ["filling.cpp"],
            extra_compile_args=["-O0", "-g0"],
            extra_objects=[os.environ["TEST_KERNELS"]],
        )
    ],
    cmdclass={"build_ext": BuildExtension.with_options(use_ninja=False)},
)
