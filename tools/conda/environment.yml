# What tools/dev takes from conda-forge. It reads the groups by their `# for` lines, and the recipe
# takes its versions from here.
name: shmsim-dev
channels:
  - conda-forge
  - nodefaults
dependencies:
  # for build
  - clangdev=19
  - clangxx=19
  - lld=19
  - llvmdev=19
  # Its standard library serves clang too, and must be one that clang 19 can read.
  - gxx=14
  - binutils
  # What is linked against these runs on any newer glibc.
  - sysroot_linux-64=2.28
  - sysroot_linux-aarch64=2.28
  - cmake=4
  - ninja
  - pkg-config
  - asio=1.36
  - cli11=2.7
  - elfutils=0.194
  # The pkg-config file of elfutils requires it.
  - liblzma-devel
  - fmt=12.1
  - gmock=1.17
  - gtest=1.17
  - libboost-devel=1.91
  - libhwy=1.4
  - libiconv
  # Later ones would have each PE load dozens of Abseil's libraries.
  - libprotobuf=3.21
  - nlohmann_json=3.12
  - openssl=3
  - spdlog=1.17
  - tomlplusplus=3.3
  - ucx=1
  - zlib=1.3
  # for test
  - gdb
  - llvm-openmp
  - make
  # It cannot share an environment with Open MPI.
  - mpich=4
  - python
  # for package
  - rattler-build
