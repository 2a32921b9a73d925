find_package(GTest REQUIRED)
include(GoogleTest)

shmsim_add_subdirectories(support)
shmsim_add_subdirectories(bootstrap device runtime interposed observers tools faults examples hosts docs)

add_test(NAME layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/layers")
add_test(NAME exports COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports" "$<TARGET_FILE:shmsim>")

# `tools/dev aarch64` builds this for x86-64, and runs the test in the tree for aarch64.
add_custom_target(compared_programs)
add_dependencies(compared_programs compiler_conventions_O0 compiler_conventions_O2 examples_test)
if(CMAKE_CROSSCOMPILING)
  add_test(NAME same_as_x86 COMMAND "${PROJECT_SOURCE_DIR}/tools/aarch64/compare")
endif()
