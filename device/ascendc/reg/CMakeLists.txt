shmsim_component(reg)
