shmsim_component(core)
