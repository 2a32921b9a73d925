shmsim_component(kernel)
