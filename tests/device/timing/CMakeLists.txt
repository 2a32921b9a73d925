add_executable(timing_test chips_command_test.cpp device_timing_test.cpp l2_cache_test.cpp
  ledger_test.cpp profile_test.cpp register_pipeline_test.cpp ub_banks_test.cpp)
set_target_properties(timing_test PROPERTIES UNITY_BUILD ON)
shmsim_gtest(timing_test INSIDES SANITIZED)
