find_package(Boost CONFIG REQUIRED COMPONENTS context GLOBAL)
shmsim_component(os Boost::context)
