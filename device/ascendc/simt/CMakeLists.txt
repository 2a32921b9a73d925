shmsim_component(ascendc_simt Boost::context)
