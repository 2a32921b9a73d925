shmsim_component(launches ${CMAKE_DL_LIBS})
