# The stand-ins for torch_npu and the vendor's other Python packages. They are built for one Python
# with PyTorch, against a built or installed shmsim, and installed into that Python.
cmake_minimum_required(VERSION 3.25)
project(shmsim_torch LANGUAGES CXX)

option(SHMSIM_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE -O1)  # The time goes into PyTorch's kernels, not into this.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# PyTorch's headers take far longer than these files.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_package(shmsim REQUIRED)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

# An installed backend of another version must not load meanwhile.
execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_VARIABLE facts COMMAND
  "${CMAKE_COMMAND}" -E env TORCH_DEVICE_BACKEND_AUTOLOAD=0 "${Python_EXECUTABLE}" -c [=[
import pathlib, torch
from torch.utils.cpp_extension import include_paths
headers = next(path for path in include_paths() if pathlib.Path(path, "ATen").is_dir())
print(torch.__version__, pathlib.Path(torch.__file__).parent, headers, sep=";", end="")]=])
list(POP_FRONT facts torch_version torch_folder torch_headers)

get_target_property(shmsim_library shmsim::shmsim LOCATION)
cmake_path(GET shmsim_library PARENT_PATH shmsim_libraries)
set(cann_headers "${shmsim_libraries}/shmsim/cann/include")

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE . include)
target_include_directories(settings SYSTEM INTERFACE
  "${torch_headers}" "${torch_headers}/torch/csrc/api/include")
target_compile_options(settings INTERFACE -Wall -Wextra "$<$<BOOL:${SHMSIM_WERROR}>:-Werror>")
target_compile_definitions(settings INTERFACE USE_DISTRIBUTED)
target_link_directories(settings INTERFACE "${torch_folder}/lib")
target_link_libraries(settings INTERFACE shmsim::shmsim c10 torch_cpu)

file(GLOB sources CONFIGURE_DEPENDS backend/*.cpp distributed/*.cpp)
add_library(torch_npu SHARED ${sources})
target_link_libraries(torch_npu PRIVATE settings)
set_target_properties(torch_npu PROPERTIES INSTALL_RPATH "${torch_folder}/lib;${shmsim_libraries}")

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
Python_add_library(_native MODULE WITH_SOABI ${sources})
target_link_libraries(_native PRIVATE settings torch_npu torch_python)
set_target_properties(_native PROPERTIES
  INSTALL_RPATH "$ORIGIN/lib;${torch_folder}/lib;${shmsim_libraries}")

include(install.cmake)
