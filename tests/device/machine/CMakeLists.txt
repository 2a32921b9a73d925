shmsim_add_executable(polls_O0 SOURCES polls.cpp OPTIONS -O0 -g)
shmsim_add_executable(polls_O2 SOURCES polls.cpp OPTIONS -O2)
shmsim_add_executable(mishaps SOURCES mishaps.cpp)

add_executable(polls_test polls_test.cpp)
add_dependencies(polls_test polls_O0 polls_O2)
shmsim_gtest(polls_test MULTI_PROCESS DRAIN_LATE)

add_executable(mishaps_test mishaps_test.cpp)
add_dependencies(mishaps_test mishaps)
target_link_libraries(mishaps_test PRIVATE nlohmann_json::nlohmann_json)
shmsim_gtest(mishaps_test MULTI_PROCESS)

add_executable(stamp_table_test stamp_table_test.cpp)
shmsim_gtest(stamp_table_test)
