add_executable(workers_test cpus_test.cpp workers_test.cpp)
set_target_properties(workers_test PROPERTIES UNITY_BUILD ON)
shmsim_gtest(workers_test INSIDES SANITIZED)
shmsim_scenario_test(long_work_test SOURCES long_work_test.cpp PROGRAMS long_work)
