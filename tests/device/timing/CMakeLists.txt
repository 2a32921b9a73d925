add_executable(timing_test chips_command_test.cpp device_timing_test.cpp l2_cache_test.cpp
  ledger_test.cpp profile_test.cpp register_pipeline_test.cpp ub_banks_test.cpp warps_test.cpp)
set_target_properties(timing_test PROPERTIES UNITY_BUILD ON)
shmsim_gtest(timing_test INSIDES SANITIZED)

if(NOT SHMSIM_SANITIZE)
  shmsim_add_executable(kernel_times_2201_test ARCH dav-2201 SOURCES kernel_times_2201_test.cpp)
  shmsim_add_executable(kernel_times_3510_test ARCH dav-3510 SOURCES kernel_times_3510_test.cpp)
  shmsim_gtest(kernel_times_2201_test)
  shmsim_gtest(kernel_times_3510_test)
endif()
