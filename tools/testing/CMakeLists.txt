include(add_test.cmake)

find_package(GTest)
if(NOT GTest_FOUND)
  return()
endif()

add_library(shmsim_testing STATIC job.cpp pe.cpp pe_process.cpp printed_findings.cpp)
add_library(shmsim::testing ALIAS shmsim_testing)
set_target_properties(shmsim_testing PROPERTIES UNITY_BUILD ON)
target_include_directories(shmsim_testing PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(shmsim_testing
  PUBLIC shmsim GTest::gtest
  PRIVATE "$<BUILD_INTERFACE:shmsim_internal>" fmt::fmt)
