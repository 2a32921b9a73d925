# `tools/dev package conda` builds this. It gives each bare name here its version in environment.yml.
package:
  name: shmsim
  version: ${{ env.get("SHMSIM_VERSION") }}

source:
  path: ../..
  filter:
    exclude: [build/**]

build:
  script: build.sh
  # libshmsim is also loaded through links in other folders, where a relative path would miss.
  dynamic_linking:
    binary_relocation: false

requirements:
  build:
    - cmake
    - ninja
    - pkg-config
  # The compiler is among these, since the package runs the very one that it was built with.
  host:
    - clangdev
    - clangxx
    - lld
    - llvmdev
    - gxx
    - sysroot_${{ target_platform }}
    - asio
    - cli11
    - elfutils
    - fmt
    - gtest
    - libboost-devel
    - libhwy
    - libiconv
    - liblzma-devel
    - libprotobuf
    - nlohmann_json
    - openssl
    - spdlog
    - tomlplusplus
    - ucx
    - zlib
  # Beside the libraries, which those above bring along.
  run:
    - ${{ pin_compatible("clangxx", upper_bound="x.x") }}
    - ${{ pin_compatible("lld", upper_bound="x.x") }}
    - ${{ pin_compatible("llvm-tools", upper_bound="x.x") }}
    - ${{ pin_compatible("gxx", lower_bound="x", upper_bound="x") }}
    - ${{ pin_compatible("sysroot_" ~ target_platform, upper_bound=None) }}
    - binutils
  ignore_run_exports:
    by_name: [libprotobuf]

tests:
  - script:
      - bisheng "$PREFIX/share/doc/shmsim/examples/all_gather.cpp" -o all_gather
      - shmsim run -n 8 -- ./all_gather '{npes}' '{pe}' '{ipport}'

about:
  summary: Ascend C and CANN SHMEM on simulated NPUs
