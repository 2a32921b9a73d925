add_executable(clocks_test clocks_test.cpp)
shmsim_gtest(clocks_test INSIDES)
add_test(NAME clocks_test.simulated COMMAND clocks_test --gtest_brief=1)
set_tests_properties(clocks_test.simulated PROPERTIES ENVIRONMENT SHMSIM_CLOCK=simulated)
