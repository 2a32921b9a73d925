add_library(checker_twins_main STATIC twins_main.cpp)
target_compile_options(checker_twins_main PRIVATE -O0 -g1)
target_link_libraries(checker_twins_main PRIVATE shmsim_internal)
shmsim_add_executable(checker_twins LIBRARIES checker_twins_main SOURCES
  twins/completion.cpp twins/memory_and_hosts.cpp twins/polls_and_caches.cpp twins/rules.cpp)
shmsim_add_executable(checker_twins_950 LIBRARIES checker_twins_main ARCH dav-3510 SOURCES
  twins/engines_950.cpp)

add_executable(checker_test twins_test.cpp structures_test.cpp)
target_compile_options(checker_test PRIVATE -O0)
set_target_properties(checker_test PROPERTIES UNITY_BUILD ON)
add_dependencies(checker_test checker_twins checker_twins_950)
shmsim_gtest(checker_test MULTI_PROCESS SHARDS 2)

find_program(SHMSIM_MPIRUN_mpich mpirun.mpich)
if(TARGET PkgConfig::mpich AND SHMSIM_MPIRUN_mpich)
  add_executable(checker_twins_mpi twins/hosts_mpi.cpp)
  target_compile_options(checker_twins_mpi PRIVATE -O0 -g1)
  target_link_libraries(checker_twins_mpi PRIVATE checker_twins_main shmsim PkgConfig::mpich)
  add_dependencies(checker_test checker_twins_mpi)
  target_compile_definitions(checker_test PRIVATE MPIRUN="${SHMSIM_MPIRUN_mpich}")
else()
  target_compile_definitions(checker_test PRIVATE MPIRUN="")
endif()
