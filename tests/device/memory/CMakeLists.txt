shmsim_scenario_test(memory_test SOURCES stamp_table_test.cpp watchers_test.cpp writes_test.cpp
  PROGRAMS writes INSIDES)
