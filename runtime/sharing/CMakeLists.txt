shmsim_component(sharing)
