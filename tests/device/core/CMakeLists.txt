shmsim_add_executable(polls_O0 SOURCES polls.cpp OPTIONS -O0 -g)
shmsim_add_executable(polls_O2 SOURCES polls.cpp OPTIONS -O2)
shmsim_scenario_test(polls_test SOURCES polls_test.cpp PROGRAMS polls_O0 polls_O2 DRAIN_LATE)
shmsim_add_executable(short_cuts_debug SOURCES short_cuts.cpp OPTIONS -g)
shmsim_scenario_test(short_cuts_test SOURCES short_cuts_test.cpp
  PROGRAMS short_cuts short_cuts_debug)
