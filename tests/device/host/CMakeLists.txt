shmsim_scenario_test(crash_test SOURCES crash_test.cpp PROGRAMS crashes)
