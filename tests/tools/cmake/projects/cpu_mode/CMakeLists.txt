cmake_minimum_required(VERSION 3.16)
project(cpu_mode CXX)

list(APPEND CMAKE_PREFIX_PATH "$ENV{ASCEND_HOME_PATH}/toolkit/tools/tikicpulib/lib/cmake")
find_package(tikicpulib REQUIRED)
add_executable(unit_test kernel.cpp main.cpp)
target_link_libraries(unit_test PRIVATE tikicpulib::Ascend910_9391)
