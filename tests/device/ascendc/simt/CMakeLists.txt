if(NOT SHMSIM_SANITIZE)
  set(counts_sweeps -Wl,--wrap=shmsim_offer_sweep)
  shmsim_add_executable(sweeps_pure ARCH dav-3510 SOURCES sweeps.cpp
    OPTIONS -O2 --enable-simt -DPURE_SIMT LIBRARIES ${counts_sweeps})
  shmsim_add_executable(sweeps_in_vector_functions ARCH dav-3510 SOURCES sweeps.cpp
    OPTIONS -O2 LIBRARIES ${counts_sweeps})
  shmsim_scenario_test(sweeps_test SOURCES sweeps_test.cpp
    PROGRAMS sweeps_pure sweeps_in_vector_functions)
endif()
