find_program(SHMSIM_OPEN_MPIRUN mpirun.openmpi)

shmsim_add_executable(trace_relay SOURCES relay.cpp)
shmsim_add_executable(trace_threads ARCH dav-3510 SOURCES threads.cpp)

add_executable(trace_test recording_test.cpp threads_test.cpp trace_file_test.cpp)
set_target_properties(trace_test PROPERTIES UNITY_BUILD ON)
target_compile_options(trace_test PRIVATE -O0)
target_compile_definitions(trace_test PRIVATE
  RELAY="$<TARGET_FILE:trace_relay>"
  THREADS="$<TARGET_FILE:trace_threads>"
  MPIRUN="$<$<BOOL:${SHMSIM_OPEN_MPIRUN}>:${SHMSIM_OPEN_MPIRUN}>")
target_link_libraries(trace_test PRIVATE shmsim_report)
add_dependencies(trace_test trace_relay trace_threads)
shmsim_gtest(trace_test INSIDES SANITIZED MULTI_PROCESS)
