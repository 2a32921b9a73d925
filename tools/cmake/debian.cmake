# The Debian package that `cpack` makes.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The shmsim project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Compiles and runs unchanged Ascend C and SHMEM programs on an ordinary machine,
with a simulated NPU for each PE. Finds their races and hangs, and shows where
their simulated time goes.")

# The libraries that the programs load are found by dpkg-shlibdeps. The rest is what shmsim-c++
# runs or reads: clang, the linker, llvm-ar and the standard headers.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/debian_options.cmake")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, lld-19, llvm-19, libc6-dev, libstdc++-12-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.25), g++, make, libgtest-dev, libucx0")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clangd-19, gdb, pkgconf")

include(CPack)
