shmsim_add_subdirectories()

# Every operation passes through all of these, so they are one unit, and inlined into each other.
shmsim_component(machine ${CMAKE_DL_LIBS} FOLDERS order islands memory core job host)
