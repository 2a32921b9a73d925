# A project as it would be written for CANN.
cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES dav-3510 CACHE STRING "The NPU")
find_package(ASC REQUIRED)
project(numbers LANGUAGES ASC CXX)

add_subdirectory(kernels)

add_executable(demo main.cpp)
target_include_directories(demo PRIVATE "$ENV{ASCEND_HOME_PATH}/include")
target_link_directories(demo PRIVATE "$ENV{ASCEND_HOME_PATH}/lib64")
target_link_libraries(demo PRIVATE arch threads ascendcl tiling_api platform m)
