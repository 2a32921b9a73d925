shmsim_component(workers)
