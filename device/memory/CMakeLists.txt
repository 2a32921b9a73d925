shmsim_component(memory)
