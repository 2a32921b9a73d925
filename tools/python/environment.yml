# What `tools/dev torch` takes from conda-forge, into build/torch.
name: shmsim-torch
channels:
  - conda-forge
  - nodefaults
dependencies:
  # for torch
  - python=3.12
  - pytorch-cpu=2.13
  - numpy
  - pytest
  # Projects' own build scripts expect these.
  - pip
  - pybind11
  - setuptools
  - wheel
