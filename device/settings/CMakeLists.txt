shmsim_component(settings)
