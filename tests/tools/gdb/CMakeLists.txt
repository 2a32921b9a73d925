shmsim_add_executable(gdb_debuggee SOURCES debuggee.cpp OPTIONS -O0 -g -Wno-unused-variable)

add_test(NAME gdb_test COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/gdb_test.py")
set_tests_properties(gdb_test PROPERTIES TIMEOUT 900 LABELS multi_process
  ENVIRONMENT "SHMSIM_BUILD=${PROJECT_BINARY_DIR}")
