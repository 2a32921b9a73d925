shmsim_add_subdirectories(job kernel host)
