# find_package(shmsim). The component `testing` is there if GoogleTest is.

# CMake may have come through a link, such as Debian's /lib, and the rest is found by relative paths.
get_filename_component(shmsim_package "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${shmsim_package}/targets.cmake")
include("${shmsim_package}/add_executable.cmake")
include("${shmsim_package}/add_test.cmake")
include("${shmsim_package}/editors.cmake")

if(NOT TARGET GTest::gtest)
  find_package(GTest QUIET)
endif()
if(TARGET GTest::gtest)
  include("${shmsim_package}/testing_targets.cmake")
  set(shmsim_testing_FOUND TRUE)
endif()

foreach(shmsim_component IN LISTS shmsim_FIND_COMPONENTS)
  if(shmsim_FIND_REQUIRED_${shmsim_component} AND NOT shmsim_${shmsim_component}_FOUND)
    set(shmsim_FOUND FALSE)
    set(shmsim_NOT_FOUND_MESSAGE
      "No component '${shmsim_component}'. The only one is 'testing', which needs GoogleTest.")
  endif()
endforeach()
