# find_package(shmsim). The component `testing` is there if GoogleTest is.

include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_executable.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_test.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/editors.cmake")

if(NOT TARGET GTest::gtest)
  find_package(GTest QUIET)
endif()
if(TARGET GTest::gtest)
  include("${CMAKE_CURRENT_LIST_DIR}/testing_targets.cmake")
  set(shmsim_testing_FOUND TRUE)
endif()

foreach(shmsim_component IN LISTS shmsim_FIND_COMPONENTS)
  if(shmsim_FIND_REQUIRED_${shmsim_component} AND NOT shmsim_${shmsim_component}_FOUND)
    set(shmsim_FOUND FALSE)
    set(shmsim_NOT_FOUND_MESSAGE
      "No component '${shmsim_component}'. The only one is 'testing', which needs GoogleTest.")
  endif()
endforeach()
