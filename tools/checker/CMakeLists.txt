shmsim_component(checker ${CMAKE_DL_LIBS})
