shmsim_add_executable(polls_O0 SOURCES polls.cpp OPTIONS -O0 -g)
shmsim_add_executable(polls_O2 SOURCES polls.cpp OPTIONS -O2)
shmsim_add_executable(mishaps SOURCES mishaps.cpp)
shmsim_add_executable(times SOURCES times.cpp)

add_executable(polls_test polls_test.cpp)
add_dependencies(polls_test polls_O0 polls_O2)
shmsim_gtest(polls_test MULTI_PROCESS DRAIN_LATE)

add_executable(mishaps_test mishaps_test.cpp)
add_dependencies(mishaps_test mishaps)
target_link_libraries(mishaps_test PRIVATE nlohmann_json::nlohmann_json)
shmsim_gtest(mishaps_test MULTI_PROCESS)

add_executable(times_test stamp_table_test.cpp times_test.cpp)
set_target_properties(times_test PROPERTIES UNITY_BUILD ON)
add_dependencies(times_test times)
shmsim_gtest(times_test MULTI_PROCESS)
