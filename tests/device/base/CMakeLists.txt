add_executable(base_test free_space_test.cpp move_bytes_test.cpp)
shmsim_gtest(base_test)
