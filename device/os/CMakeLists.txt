find_package(Boost REQUIRED COMPONENTS context GLOBAL)
shmsim_component(os Boost::context)
