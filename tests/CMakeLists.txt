find_package(GTest REQUIRED)
include(GoogleTest)

shmsim_add_subdirectories(support)
shmsim_add_subdirectories(bootstrap device runtime interposed observers tools faults examples docs)

add_test(NAME layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/layers")
add_test(NAME exports COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports" "$<TARGET_FILE:shmsim>")
