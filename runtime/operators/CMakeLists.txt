shmsim_component(operators ${CMAKE_DL_LIBS})
