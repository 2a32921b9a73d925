add_executable(examples_test examples_test.cpp)
get_directory_property(examples DIRECTORY "${PROJECT_SOURCE_DIR}/examples" BUILDSYSTEM_TARGETS)
list(FILTER examples EXCLUDE REGEX "\\.sources$")
add_dependencies(examples_test ${examples})
shmsim_gtest(examples_test MULTI_PROCESS DRAIN_LATE)

add_executable(path_test path_test.cpp recorded.cpp)
set_target_properties(path_test PROPERTIES UNITY_BUILD ON)
target_compile_options(path_test PRIVATE -O1)
# The trace's messages come from libshmsim; linking their library would define them a second time.
target_include_directories(path_test SYSTEM PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(path_test PRIVATE shmsim_report)
add_dependencies(path_test ${examples})
shmsim_gtest(path_test INSIDES MULTI_PROCESS SHARDS 2)
