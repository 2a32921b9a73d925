shmsim_scenario_test(crash_test SOURCES crash_test.cpp PROGRAMS crashes)
shmsim_scenario_test(fork_test SOURCES fork_test.cpp PROGRAMS early_forks)
