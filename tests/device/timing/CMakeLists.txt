add_executable(timing_test device_timing_test.cpp l2_cache_test.cpp ledger_test.cpp profile_test.cpp)
target_link_libraries(timing_test PRIVATE shmsim shmsim_internal GTest::gtest_main)
add_test(NAME timing_test COMMAND timing_test)
