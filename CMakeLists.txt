cmake_minimum_required(VERSION 3.25)
project(shmsim VERSION 0.1.0 DESCRIPTION "Ascend C and CANN SHMEM on simulated NPUs" LANGUAGES C CXX)

option(SHMSIM_WERROR "Treat compiler warnings as errors" OFF)
option(SHMSIM_BUILD_TESTS "Build the examples, the benchmarks and the tests" ${PROJECT_IS_TOP_LEVEL})

if(NOT PROJECT_IS_TOP_LEVEL)
  include(tools/cmake/subproject.cmake)
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(tools/cmake/components.cmake)
include(tools/cmake/layout.cmake)
include(tools/cmake/plain_build.cmake)
include(tools/cmake/sanitizers.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)

# One library holds every component, since a program and its kernel libraries must share a machine.
add_library(shmsim SHARED)
add_library(shmsim::shmsim ALIAS shmsim)
target_link_options(shmsim PRIVATE ${SHMSIM_LIBRARY_OPTIONS})
target_link_libraries(shmsim PUBLIC shmsim_headers)
include(tools/cmake/exports.cmake)

# For the launcher, which is no simulated program, and so keeps the C library's calls.
add_library(shmsim_insides STATIC)

shmsim_add_subdirectories(proto bootstrap device runtime observers interposed framework tools)
if(SHMSIM_BUILD_TESTS)
  enable_testing()
  shmsim_add_subdirectories(examples tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(tools/cmake/install.cmake)
  include(tools/cmake/debian.cmake)
endif()
