shmsim_component(simt Boost::context)
