# find_package(ASC): lets project() and enable_language() find the language ASC, which is Ascend C.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

# The vendor's name for target_compile_definitions. Its PRIVATE may be left out.
function(ascendc_compile_definitions target)
  set(definitions ${ARGN})
  list(REMOVE_ITEM definitions PRIVATE)
  if(definitions MATCHES "(^|;)(-D)?HAVE_WORKSPACE(=|;|$)")
    message(FATAL_ERROR
      "shmsim lacks HAVE_WORKSPACE, which takes the system's workspace out of a kernel's argument")
  endif()
  target_compile_definitions(${target} PRIVATE ${definitions})
endfunction()
