shmsim_component(job)
