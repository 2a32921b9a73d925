add_executable(examples_test examples_test.cpp)
get_directory_property(examples DIRECTORY "${PROJECT_SOURCE_DIR}/examples" BUILDSYSTEM_TARGETS)
add_dependencies(examples_test ${examples})
shmsim_gtest(examples_test DRAIN_LATE)
