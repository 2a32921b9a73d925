# Tests written on the library, many of which must fail. testing_test runs them and reads the verdicts.
shmsim_add_executable(testing_specimens SOURCES specimens.cpp OPTIONS -O0
  LIBRARIES shmsim::testing GTest::gtest_main)

add_executable(testing_test testing_test.cpp)
add_dependencies(testing_test testing_specimens)
shmsim_gtest(testing_test MULTI_PROCESS)

shmsim_add_test(add_test TARGET example_ring_put PES 2 3 CHECK SEED 5)
set_tests_properties(add_test.3pes PROPERTIES PASS_REGULAR_EXPRESSION "PE 2 of 3: ring put.*: ok")
set_tests_properties(add_test.2pes add_test.3pes PROPERTIES LABELS multi_process)
