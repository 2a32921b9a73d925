shmsim_component(interposed ${CMAKE_DL_LIBS})
