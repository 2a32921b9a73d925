pkg_check_modules(libdw REQUIRED IMPORTED_TARGET GLOBAL libdw)
shmsim_component(base PkgConfig::libdw)

# Where GNU libiconv is installed, as in a conda environment, its header hides the C library's.
find_library(SHMSIM_ICONV iconv)
if(SHMSIM_ICONV)
  target_link_libraries(shmsim_base PRIVATE "${SHMSIM_ICONV}")
endif()
