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

# The programs of the script `run`. The target `bench` builds them.
shmsim_add_executable(bench_workloads SOURCES workloads.cpp OPTIONS -O2)
shmsim_add_executable(bench_arithmetic SOURCES arithmetic.cpp OPTIONS -O2)
shmsim_add_executable(bench_simt_kernels ARCH dav-3510 SOURCES simt_kernels.cpp
  OPTIONS -O2 --enable-simt)
target_sources(bench_simt_kernels PRIVATE simt_loops.cpp)
set_source_files_properties(simt_loops.cpp PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-tree-vectorize;-fno-tree-slp-vectorize")
add_executable(bench_bare_loops bare_loops.cpp)
set(programs simt_kernels workloads arithmetic bare_loops)
pkg_check_modules(OPEN_MPI QUIET IMPORTED_TARGET ompi)
if(OPEN_MPI_FOUND)
  add_executable(bench_openshmem openshmem.cpp)
  target_link_libraries(bench_openshmem PRIVATE PkgConfig::OPEN_MPI oshmem)
  # liboshmem does not name all the libraries that it needs; libmpi brings them.
  target_link_options(bench_openshmem PRIVATE LINKER:--allow-shlib-undefined)
  list(APPEND programs openshmem)
endif()
if(OPENBLAS_FOUND)
  add_executable(bench_sgemm sgemm.cpp compute_baselines.cpp)
  target_link_libraries(bench_sgemm PRIVATE PkgConfig::OPENBLAS)
  list(APPEND programs sgemm)
endif()
add_custom_target(bench DEPENDS product)
foreach(name IN LISTS programs)
  target_include_directories(bench_${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_options(bench_${name} PRIVATE ${SHMSIM_WARNINGS})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name} EXCLUDE_FROM_ALL ON)
  add_dependencies(bench bench_${name})
endforeach()
