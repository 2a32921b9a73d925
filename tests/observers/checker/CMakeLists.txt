add_library(checker_twins_main STATIC twins_main.cpp)
target_compile_options(checker_twins_main PRIVATE -O0 -g1)
target_link_libraries(checker_twins_main PRIVATE shmsim_internal)
shmsim_add_executable(checker_twins LIBRARIES checker_twins_main SOURCES
  twins/completion.cpp twins/host_code.cpp twins/lucky_waits.cpp twins/memory_and_hosts.cpp
  twins/neighbours.cpp twins/polls_and_caches.cpp twins/rules.cpp twins/values_and_modes.cpp)
shmsim_add_executable(checker_twins_950 LIBRARIES checker_twins_main ARCH dav-3510 SOURCES
  twins/engines_950.cpp twins/vector_functions_950.cpp)
shmsim_add_executable(checker_twins_bare LIBRARIES checker_twins_main SOURCES twins/kernels_bare.cpp
  OPTIONS --cce-auto-sync=off --cce-auto-set-ffts=false)
find_library(SHMSIM_OPENMP iomp5 REQUIRED)
shmsim_add_executable(checker_twins_openmp LIBRARIES checker_twins_main ${SHMSIM_OPENMP}
  SOURCES twins/hosts_openmp.cpp OPTIONS -fopenmp=libiomp5)
add_executable(checker_twins_foreign twins/hosts_foreign.cpp)
target_compile_options(checker_twins_foreign PRIVATE -O0 -g1)
target_link_libraries(checker_twins_foreign PRIVATE checker_twins_main shmsim)
shmsim_add_executable(checker_scripts LIBRARIES checker_twins_main SOURCES scripts.cpp)
shmsim_add_executable(checker_loops LIBRARIES checker_twins_main SOURCES loops.cpp
  OPTIONS -O0 "-I${PROJECT_SOURCE_DIR}")

add_executable(checker_test growth_test.cpp schedules_test.cpp twins_test.cpp structures_test.cpp)
target_compile_options(checker_test PRIVATE -O0)
set_target_properties(checker_test PROPERTIES UNITY_BUILD ON)
add_dependencies(checker_test checker_loops checker_scripts checker_twins checker_twins_950
  checker_twins_bare checker_twins_foreign checker_twins_openmp)
shmsim_gtest(checker_test INSIDES MULTI_PROCESS SHARDS 2)
shmsim_rerun_on_hosts(checker_test jobs Checker/Twins.*)

find_program(SHMSIM_MPIRUN_mpich mpiexec.hydra)
if(TARGET PkgConfig::mpich AND SHMSIM_MPIRUN_mpich)
  add_executable(checker_twins_mpi twins/hosts_mpi.cpp)
  target_compile_options(checker_twins_mpi PRIVATE -O0 -g1)
  target_link_libraries(checker_twins_mpi PRIVATE checker_twins_main shmsim PkgConfig::mpich)
  add_dependencies(checker_test checker_twins_mpi)
  target_compile_definitions(checker_test PRIVATE MPIRUN="${SHMSIM_MPIRUN_mpich}")
else()
  target_compile_definitions(checker_test PRIVATE MPIRUN="")
endif()
