shmsim_add_executable(contention SOURCES contention.cpp)
target_include_directories(contention PRIVATE "${PROJECT_SOURCE_DIR}")

add_executable(predictions_test predictions_test.cpp)
add_dependencies(predictions_test contention workloads_2201 workloads_3510)
shmsim_gtest(predictions_test MULTI_PROCESS)
