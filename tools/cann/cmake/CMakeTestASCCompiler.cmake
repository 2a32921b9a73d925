execute_process(COMMAND "${CMAKE_ASC_COMPILER}" --version
  RESULT_VARIABLE shmsim_status OUTPUT_VARIABLE shmsim_output ERROR_VARIABLE shmsim_output)
if(NOT shmsim_status EQUAL 0)
  message(FATAL_ERROR "${CMAKE_ASC_COMPILER} does not run: ${shmsim_status}\n${shmsim_output}")
endif()
string(REGEX MATCH "^[^,\n]*" shmsim_output "${shmsim_output}")
message(STATUS "The ASC compiler is ${shmsim_output}")
set(CMAKE_ASC_COMPILER_WORKS 1 CACHE INTERNAL "")
