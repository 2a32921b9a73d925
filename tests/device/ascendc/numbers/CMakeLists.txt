add_executable(numbers_test convert_test.cpp)
shmsim_gtest(numbers_test)
