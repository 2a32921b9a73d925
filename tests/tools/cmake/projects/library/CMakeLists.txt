cmake_minimum_required(VERSION 3.16)
project(library CXX)

set(SOC_VERSION ascend910b1)
include("$ENV{ASCEND_HOME_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake")
add_compile_options(-fvisibility=hidden -Wall)

ascendc_library(plain SHARED plain.cpp)
ascendc_library(with_workspace STATIC workspace.cpp)
ascendc_compile_definitions(with_workspace PRIVATE -DHAVE_WORKSPACE -DHAVE_TILING)
ascendc_fatbin_library(by_name plain.cpp)

add_executable(demo main.cpp)
target_link_libraries(demo PRIVATE plain with_workspace)
add_executable(share share.cpp)
target_link_libraries(share PRIVATE plain)
