add_executable(launcher_stand_in stand_in.cpp)
target_link_libraries(launcher_stand_in PRIVATE shmsim_open shmsim_internal)

add_library(late_vfork MODULE late_vfork.cpp)
target_compile_options(late_vfork PRIVATE ${SHMSIM_WARNINGS})

add_executable(launcher_test ending_test.cpp outputs_test.cpp run_test.cpp)
target_compile_definitions(launcher_test PRIVATE
  STAND_IN="$<TARGET_FILE:launcher_stand_in>" RELAY="$<TARGET_FILE:trace_relay>"
  LATE_VFORK="$<TARGET_FILE:late_vfork>")
add_dependencies(launcher_test late_vfork launcher_stand_in trace_relay)
set_target_properties(launcher_test PROPERTIES UNITY_BUILD ON)
target_compile_options(launcher_test PRIVATE -O0)
shmsim_gtest(launcher_test INSIDES SANITIZED MULTI_PROCESS)

find_program(SHMSIM_SLURMD slurmd PATHS /usr/sbin)
find_program(SHMSIM_SLURMCTLD slurmctld PATHS /usr/sbin)
add_executable(slurm_test slurm_test.cpp)
target_compile_definitions(slurm_test PRIVATE STAND_IN="$<TARGET_FILE:launcher_stand_in>"
  SLURMD="$<$<BOOL:${SHMSIM_SLURMD}>:${SHMSIM_SLURMD}>" SLURMCTLD="${SHMSIM_SLURMCTLD}")
add_dependencies(slurm_test launcher_stand_in)
target_compile_options(slurm_test PRIVATE -O0)
shmsim_gtest(slurm_test MULTI_PROCESS)
