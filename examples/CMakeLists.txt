# Each example is the target example_<name>, and the program build/examples/<name>.
function(name_example name)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
endfunction()

foreach(name all_gather all_gather_matmul all_gather_sdma all_reduce all_to_all benchmark broadcast
             hccl_all_gather moe reduce_scatter ring_put)
  shmsim_add_executable(example_${name} SOURCES ${name}.cpp)
  name_example(${name})
endforeach()

# These have no kernels, so the ordinary compiler builds them.
function(add_hello name source)
  add_executable(example_${name} hello/${source}.cpp)
  target_compile_options(example_${name} PRIVATE ${SHMSIM_WARNINGS})
  target_link_libraries(example_${name} PRIVATE shmsim ${ARGN})
  name_example(${name})
endfunction()

add_hello(hello_address address)
add_hello(hello_unique_id unique_id)
foreach(mpi ompi mpich)
  pkg_check_modules(${mpi} QUIET IMPORTED_TARGET GLOBAL ${mpi})
  if(${mpi}_FOUND)
    set_property(TARGET PkgConfig::${mpi} APPEND PROPERTY
      INTERFACE_COMPILE_DEFINITIONS OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
    # The rest are MPI's own dependencies, whose development files may be missing.
    list(GET ${mpi}_LINK_LIBRARIES 0 library)
    set_property(TARGET PkgConfig::${mpi} PROPERTY INTERFACE_LINK_LIBRARIES "${library}")
    add_hello(hello_${mpi} mpi PkgConfig::${mpi})
  endif()
endforeach()
