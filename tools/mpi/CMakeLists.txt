shmsim_component(mpi)
