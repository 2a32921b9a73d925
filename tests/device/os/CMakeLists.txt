add_executable(os_test address_plan_test.cpp move_bytes_test.cpp shared_lock_test.cpp)
set_target_properties(os_test PROPERTIES UNITY_BUILD ON)
shmsim_gtest(os_test INSIDES)
