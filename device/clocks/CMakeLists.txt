shmsim_component(clocks ${CMAKE_DL_LIBS})
