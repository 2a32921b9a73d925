add_executable(base_test free_space_test.cpp)
shmsim_gtest(base_test INSIDES)
