# Built only on request: the baselines are tuned to the machine that compiles them.
pkg_check_modules(OPENBLAS QUIET IMPORTED_TARGET openblas)
if(OPENBLAS_FOUND)
  shmsim_add_executable(compute_bench SOURCES compute_bench.cpp
    LIBRARIES shmsim_internal PkgConfig::OPENBLAS)
  target_sources(compute_bench PRIVATE compute_baselines.cpp)
  set_source_files_properties(compute_baselines.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
  set_target_properties(compute_bench PROPERTIES
    EXCLUDE_FROM_ALL ON RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

shmsim_add_executable(check_cost SOURCES check_cost.cpp)
target_include_directories(check_cost PRIVATE "${PROJECT_SOURCE_DIR}")
set_target_properties(check_cost PROPERTIES EXCLUDE_FROM_ALL ON)
