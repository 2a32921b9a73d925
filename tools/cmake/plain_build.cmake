# A tree whose own shmsim-c++ cannot run, as it is sanitized or for another CPU, borrows one.

set(SHMSIM_PLAIN_BUILD "" CACHE PATH "The build whose shmsim-c++ compiles the kernels of this one")
if(NOT SHMSIM_PLAIN_BUILD)
  return()
endif()

add_executable(shmsim::compiler IMPORTED)
add_library(shmsim::plugin MODULE IMPORTED)
set_property(TARGET shmsim::compiler PROPERTY IMPORTED_LOCATION "${SHMSIM_PLAIN_BUILD}/bin/shmsim-c++")
set_property(TARGET shmsim::plugin PROPERTY IMPORTED_LOCATION
  "${SHMSIM_PLAIN_BUILD}/lib/shmsim/compiler.so")

if(CMAKE_CROSSCOMPILING)
  list(APPEND SHMSIM_KERNEL_OPTIONS --target=${CMAKE_CXX_COMPILER_TARGET} "--sysroot=${CMAKE_SYSROOT}")
endif()
