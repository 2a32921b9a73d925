shmsim_add_subdirectories()
