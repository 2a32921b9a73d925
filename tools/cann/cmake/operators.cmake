# The npu_op_* functions of operator projects.
#
# A package is one library, libcust_opapi.so: the aclnn calls, the objects of the TILING library, and
# a list of the kernels' sources and options. libshmsim compiles a kernel's variant at its first
# call. The functions only take notes on the package's target, and it is put together at the end.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20)
include("${CMAKE_CURRENT_LIST_DIR}/installation.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/operator_package.cmake")

set(ASCEND_AUTOGEN_PATH "${CMAKE_BINARY_DIR}/autogen" CACHE PATH "Generated files of operators")
set(ASCEND_CANN_PACKAGE_PATH "${SHMSIM_CANN}" CACHE PATH "The installation of CANN")
set(vendor_name customize CACHE STRING "The name of the operator package")

# npu_op_package(<name> TYPE RUN|SHARED|STATIC [CONFIG ... INSTALL_PATH <folder> ...])
function(npu_op_package name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CONFIG" "TYPE;INSTALL_PATH" "")
  if(NOT arg_TYPE MATCHES "^(RUN|SHARED|STATIC)$")
    message(FATAL_ERROR "npu_op_package(${name}): its TYPE must be RUN, SHARED or STATIC")
  endif()
  if(NOT arg_INSTALL_PATH)
    set(arg_INSTALL_PATH "${CMAKE_BINARY_DIR}")
  endif()
  if(NOT ASCEND_COMPUTE_UNIT)
    set(ASCEND_COMPUTE_UNIT ascend910b)
  endif()
  add_custom_target(${name}.package ALL)
  set_target_properties(${name}.package PROPERTIES
    KIND ${arg_TYPE} DESTINATION "${arg_INSTALL_PATH}" SOCS "${ASCEND_COMPUTE_UNIT}")
  cmake_language(EVAL CODE "cmake_language(DEFER CALL shmsim_assemble_package [[${name}]])")
endfunction()

# npu_op_code_gen(SRC <file>... PACKAGE <name> OUT_DIR <folder> [COMPILE_OPTIONS <flag>...])
# Projects list the generated files while they are configured, so this builds and runs at once.
function(npu_op_code_gen)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "PACKAGE;OUT_DIR" "SRC;COMPILE_OPTIONS;JOIN_OP_DEF")
  set(prefix aclnn)
  if(DEFINED ENV{OPS_PROJECT_NAME})
    set(prefix "$ENV{OPS_PROJECT_NAME}")
  endif()
  set(library "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/definitions.so")
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles")
  execute_process(WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_ERROR_IS_FATAL ANY
    COMMAND "${CMAKE_CXX_COMPILER}" -std=gnu++17 -shared -fPIC -w ${arg_COMPILE_OPTIONS} -g0 -O0
      -isystem "${SHMSIM_CANN}/include" ${arg_SRC} "${SHMSIM_CANN}/lib64/libshmsim.so"
      -o "${library}")
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND "${SHMSIM_CANN}/../operator-tool" declare "${library}" "${arg_OUT_DIR}" "${prefix}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_SRC})
  set_property(TARGET ${arg_PACKAGE}.package APPEND PROPERTY GENERATED_IN "${arg_OUT_DIR}")
endfunction()

# npu_op_library(<name> ACLNN|TILING|GRAPH|TF_PLUGIN|ONNX_PLUGIN <file>...)
function(npu_op_library name role)
  if(role STREQUAL ACLNN)
    add_library(${name} SHARED ${ARGN})
  elseif(role STREQUAL TILING)
    add_library(${name} OBJECT ${ARGN})
  else()
    message(STATUS "shmsim lacks graphs and their frameworks, and does not build ${name}")
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN} "${SHMSIM_CANN}/include/graph/types.h")
  endif()
  set_target_properties(${name} PROPERTIES
    ROLE ${role} POSITION_INDEPENDENT_CODE ON LINKER_LANGUAGE CXX)
  target_compile_features(${name} PRIVATE cxx_std_17)
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${ASCEND_AUTOGEN_PATH}>")
  shmsim_use_cann(${name} PUBLIC)
endfunction()

# Tiling on the device is for graphs.
function(npu_op_device_tiling_library name kind)
  npu_op_library(${name} DEVICE_TILING ${ARGN})
endfunction()

# npu_op_kernel_sources(<kernels> [OP_TYPE <type>] [KERNEL_DIR <folder>] [KERNEL_FILE <file>])
function(npu_op_kernel_sources kernels)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OP_TYPE;KERNEL_DIR;KERNEL_FILE" "COMPUTE_UNIT")
  if(arg_COMPUTE_UNIT)
    message(FATAL_ERROR "shmsim lacks COMPUTE_UNIT in npu_op_kernel_sources")
  endif()
  shmsim_note_row(SHMSIM_SOURCES_${kernels} "${arg_OP_TYPE}" "${arg_KERNEL_DIR}" "${arg_KERNEL_FILE}")
endfunction()

# npu_op_kernel_library(<kernels> SRC_BASE <folder> TILING_LIBRARY <name>)
function(npu_op_kernel_library kernels)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SRC_BASE;TILING_LIBRARY" "")
  cmake_path(ABSOLUTE_PATH arg_SRC_BASE NORMALIZE)
  add_custom_target(${kernels})
  set_target_properties(${kernels} PROPERTIES ROLE KERNELS BASE "${arg_SRC_BASE}")
endfunction()

# npu_op_kernel_options([<kernels>] ALL|<type> [COMPUTE_UNIT <chip>...] OPTIONS <flag>...)
function(npu_op_kernel_options)
  cmake_parse_arguments(arg "" "" "COMPUTE_UNIT;OPTIONS" ${ARGN})
  list(POP_BACK arg_UNPARSED_ARGUMENTS type)
  string(REGEX REPLACE "^ALL$" "" type "${type}")
  # These choose what the vendor's build makes ahead of time, and keeps.
  list(FILTER arg_OPTIONS EXCLUDE REGEX "^--(tiling_key|save-temp-files|kernel-template-input)")
  foreach(word IN LISTS arg_OPTIONS)
    if(NOT arg_COMPUTE_UNIT)
      shmsim_note_row(SHMSIM_OPTIONS_${arg_UNPARSED_ARGUMENTS} "${type}" "" "${word}")
    endif()
    foreach(soc IN LISTS arg_COMPUTE_UNIT)
      shmsim_note_row(SHMSIM_OPTIONS_${arg_UNPARSED_ARGUMENTS} "${type}" "${soc}" "${word}")
    endforeach()
  endforeach()
endfunction()

# npu_op_package_add(<name> LIBRARY <target>...)
function(npu_op_package_add name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARY")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "shmsim lacks '${arg_UNPARSED_ARGUMENTS}' in npu_op_package_add")
  endif()
  foreach(library IN LISTS arg_LIBRARY)
    get_target_property(role ${library} ROLE)
    set_property(TARGET ${name}.package APPEND PROPERTY ${role}_PARTS ${library})
  endforeach()
endfunction()
