add_executable(on_hosts on_hosts.cpp)
target_link_libraries(on_hosts PRIVATE shmsim_test_support shmsim_bootstrap)
target_compile_options(on_hosts PRIVATE -O0)
add_dependencies(on_hosts shmsim_gateway shmsim_launcher)
add_dependencies(bench on_hosts)

add_executable(hosts_member member.cpp)
target_link_libraries(hosts_member PRIVATE shmsim shmsim_internal)
add_dependencies(hosts_member shmsim_gateway shmsim_tls)

shmsim_scenario_test(hosts_meeting_test SOURCES starters_test.cpp tls_test.cpp
  PROGRAMS example_all_gather hosts_member launcher_stand_in INSIDES)
foreach(mpi ompi mpich)
  if(TARGET PkgConfig::${mpi} AND SHMSIM_MPIRUN_${mpi})
    add_dependencies(hosts_meeting_test example_hello_${mpi})
    string(APPEND mpi_libraries "{\"${mpi}\",\"${SHMSIM_MPIRUN_${mpi}}\"},")
  endif()
endforeach()
target_compile_definitions(hosts_meeting_test PRIVATE "LIBRARIES=${mpi_libraries}")

shmsim_scenario_test(hosts_ending_test SOURCES endings_test.cpp PROGRAMS toiler INSIDES)
add_dependencies(hosts_ending_test shmsim_gateway)
