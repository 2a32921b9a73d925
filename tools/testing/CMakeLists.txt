# A project that includes shmsim may have a GoogleTest of its own, and else sees this one.
if(NOT TARGET GTest::gtest)
  find_package(GTest GLOBAL)
endif()
if(NOT TARGET GTest::gtest)
  return()
endif()

add_library(shmsim_testing STATIC crash_site.cpp job.cpp pe.cpp pe_process.cpp printed_findings.cpp)
add_library(shmsim::testing ALIAS shmsim_testing)
set_target_properties(shmsim_testing PROPERTIES UNITY_BUILD ON)
shmsim_public_headers(shmsim_testing testing "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_include_directories(shmsim_testing PRIVATE include)
# With fmt compiled in, its users need no development files but GoogleTest's.
target_link_libraries(shmsim_testing PRIVATE shmsim shmsim_internal GTest::gtest fmt::fmt-header-only)
set_target_properties(shmsim_testing PROPERTIES
  INTERFACE_LINK_LIBRARIES "shmsim;GTest::gtest"
  ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
