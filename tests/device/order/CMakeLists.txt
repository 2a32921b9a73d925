shmsim_scenario_test(luck_test SOURCES luck_test.cpp PROGRAMS luck)
