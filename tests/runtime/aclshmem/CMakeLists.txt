shmsim_add_executable(runtime_test OPTIONS -O0 LIBRARIES shmsim::testing
  SOURCES transfers_test.cpp waits_test.cpp ordering_test.cpp servers_test.cpp)
shmsim_gtest(runtime_test MULTI_PROCESS DRAIN_LATE)
shmsim_rerun_on_hosts(runtime_test forks)

add_executable(runtime_host_test init_test.cpp heap_test.cpp undefined_test.cpp)
add_dependencies(runtime_host_test shmsim::compiler shmsim::plugin)
target_compile_options(runtime_host_test PRIVATE -O0)
target_link_libraries(runtime_host_test PRIVATE shmsim::testing)
shmsim_gtest(runtime_host_test SANITIZED MULTI_PROCESS DRAIN_LATE)

shmsim_add_executable(runtime_950_test ARCH dav-3510 OPTIONS -O0 LIBRARIES shmsim::testing
  SOURCES atomics_test.cpp model_test.cpp simt_test.cpp)
shmsim_gtest(runtime_950_test MULTI_PROCESS DRAIN_LATE)
shmsim_rerun_on_hosts(runtime_950_test forks)
