add_executable(shmsim_operator_tool declarations.cpp main.cpp)
target_link_libraries(shmsim_operator_tool PRIVATE shmsim shmsim_internal ${CMAKE_DL_LIBS})
set_target_properties(shmsim_operator_tool PROPERTIES
  UNITY_BUILD ON OUTPUT_NAME operator-tool INSTALL_RPATH "$ORIGIN/.."
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/shmsim")
