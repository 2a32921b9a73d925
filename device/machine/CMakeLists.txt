find_package(Boost REQUIRED COMPONENTS context GLOBAL)
shmsim_component(machine Boost::context ${CMAKE_DL_LIBS})
