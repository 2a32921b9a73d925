# `tools/dev package torch` builds this. It gives each bare name here its version in the two
# environment.yml files.
package:
  name: shmsim-torch
  version: ${{ env.get("SHMSIM_VERSION") }}

source:
  path: ../..
  filter:
    exclude: [build/**]

build:
  script:
    - >-
      LDFLAGS=-fuse-ld=lld cmake -S tools/python -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
      -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_CXX_COMPILER="$PREFIX/bin/clang++"
      -DPython_EXECUTABLE="$PREFIX/bin/python"
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build

requirements:
  build:
    - cmake
    - ninja
  host:
    - shmsim
    - python
    - pytorch-cpu
    - pybind11
  run:
    - ${{ pin_compatible("shmsim", exact=True) }}
    - ${{ pin_compatible("pytorch-cpu", upper_bound="x.x.x") }}
    - numpy
    - pytest

tests:
  - script:
      - shmsim run -n 4 --check -- python "$PREFIX/share/doc/shmsim/examples/torch/all_reduce.py"

about:
  summary: shmsim's stand-ins for torch_npu and SHMEM's Python package
