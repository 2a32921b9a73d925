shmsim_scenario_test(job_test SOURCES ending_test.cpp hang_test.cpp jobs_test.cpp step_test.cpp
  PROGRAMS hangs instances together)
