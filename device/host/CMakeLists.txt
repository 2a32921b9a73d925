shmsim_component(host ${CMAKE_DL_LIBS})
