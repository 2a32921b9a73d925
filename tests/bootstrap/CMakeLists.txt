add_executable(bootstrap_test address_test.cpp hosts_test.cpp intruder_test.cpp session_test.cpp)
target_link_libraries(bootstrap_test PRIVATE shmsim_bootstrap)
target_compile_options(bootstrap_test PRIVATE -O0)
set_target_properties(bootstrap_test PROPERTIES UNITY_BUILD ON)
shmsim_gtest(bootstrap_test SANITIZED MULTI_PROCESS ALONE)

shmsim_add_subdirectories(fuzz)
