add_executable(runtime_job_test job_test.cpp)
target_compile_options(runtime_job_test PRIVATE -O0)
shmsim_gtest(runtime_job_test INSIDES SANITIZED MULTI_PROCESS)
