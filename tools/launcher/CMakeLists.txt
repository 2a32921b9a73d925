find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(shmsim_launcher ${sources})
add_executable(shmsim::launcher ALIAS shmsim_launcher)
set_target_properties(shmsim_launcher PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 OUTPUT_NAME shmsim RUNTIME_OUTPUT_DIRECTORY "${SHMSIM_BIN}")
target_link_libraries(shmsim_launcher PRIVATE shmsim_report shmsim_insides CLI11::CLI11)
# The parser is large and runs once, so optimising it would only slow the build.
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS SHMSIM_VERSION="${PROJECT_VERSION}")
set_source_files_properties(env_command.cpp PROPERTIES COMPILE_DEFINITIONS
  "SHMSIM_CANN_FOLDER=\"${SHMSIM_CANN_FOLDER}\";SHMSIM_PACKAGE_FOLDER=\"${SHMSIM_PACKAGE_FOLDER}\"")
