# A project that uses shmsim's package, or with SHMSIM_URL pulls it from a repository.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(SHMSIM_URL)
  include(FetchContent)
  FetchContent_Declare(shmsim GIT_REPOSITORY "${SHMSIM_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(shmsim)
else()
  find_package(shmsim 0.1 REQUIRED COMPONENTS testing)
endif()
enable_testing()

shmsim_add_executable(ring SOURCES ring.cpp OPTIONS -DFIRST=100
  LIBRARIES shmsim::testing GTest::gtest_main)
add_test(NAME ring COMMAND ring)

add_executable(hello hello.c)
set_source_files_properties(hello.c PROPERTIES LANGUAGE CXX)
target_link_libraries(hello PRIVATE shmsim::shmsim)
shmsim_add_test(hello PES 2 CHECK)
