add_executable(launcher_stand_in stand_in.cpp)
target_link_libraries(launcher_stand_in PRIVATE shmsim shmsim_internal)

add_executable(launcher_test ending_test.cpp run_test.cpp)
target_compile_definitions(launcher_test PRIVATE STAND_IN="$<TARGET_FILE:launcher_stand_in>")
add_dependencies(launcher_test launcher_stand_in)
set_target_properties(launcher_test PROPERTIES UNITY_BUILD ON)
shmsim_gtest(launcher_test MULTI_PROCESS)

shmsim_add_executable(launcher_casualty SOURCES casualty.cpp)
target_sources(launcher_test PRIVATE casualty_test.cpp)
target_compile_definitions(launcher_test PRIVATE CASUALTY="$<TARGET_FILE:launcher_casualty>")
add_dependencies(launcher_test launcher_casualty)
