add_executable(bench_test bench_test.cpp)
add_dependencies(bench_test bench)
shmsim_gtest(bench_test MULTI_PROCESS)
