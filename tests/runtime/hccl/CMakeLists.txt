shmsim_add_executable(hccl_test OPTIONS -O0 LIBRARIES shmsim::testing
  SOURCES host_test.cpp kernel_test.cpp)
shmsim_gtest(hccl_test MULTI_PROCESS DRAIN_LATE)
shmsim_rerun_on_hosts(hccl_test forks)
