shmsim_component(framework)
