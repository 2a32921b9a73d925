# ascendc_library and its kin. A library's kernel files are the objects of <name>.kernels.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20)
get_filename_component(shmsim_file "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
cmake_path(GET shmsim_file PARENT_PATH shmsim_folder)
include("${shmsim_folder}/installation.cmake")

# ascendc_library(<name> [STATIC|SHARED|OBJECT] <file>...)
function(ascendc_library name)
  set(files ${ARGN})
  set(kind STATIC)
  if(ARGV1 MATCHES "^(STATIC|SHARED|OBJECT)$")
    list(POP_FRONT files kind)
  endif()
  if(NOT SOC_VERSION)
    message(FATAL_ERROR "ascendc_library(${name}) needs SOC_VERSION, such as Ascend910B1")
  endif()
  if(NOT files)
    message(FATAL_ERROR "ascendc_library(${name}) has no source files")
  endif()
  set(headers "${CMAKE_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${headers}")

  # As in the vendor's build, the options of the folder are for the host's compiler alone.
  add_library(${name}.kernels OBJECT ${files})
  set_source_files_properties(${files} PROPERTIES LANGUAGE CXX)
  set_target_properties(${name}.kernels PROPERTIES
    COMPILE_OPTIONS "--npu-soc=${SOC_VERSION};--shmsim-entries=${headers};-fvisibility=default"
    CXX_COMPILER_LAUNCHER "sh;${SHMSIM_CANN}/cmake/through_bisheng.sh"
    CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  target_include_directories(${name}.kernels PRIVATE "${headers}")
  # Ninja compiles a library's users at once, unless it depends on such a target.
  add_custom_target(${name}.headers DEPENDS "$<TARGET_OBJECTS:${name}.kernels>")
  add_dependencies(${name}.headers ${name}.kernels)

  if(kind STREQUAL OBJECT)
    add_library(${name} STATIC "$<TARGET_OBJECTS:${name}.kernels>")
  else()
    add_library(${name} ${kind} "$<TARGET_OBJECTS:${name}.kernels>")
  endif()
  add_dependencies(${name} ${name}.headers)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX
    ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib"
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${headers}>")
  shmsim_use_cann(${name} PUBLIC)
  if(NOT kind STREQUAL OBJECT)
    install(TARGETS ${name} OPTIONAL ARCHIVE DESTINATION lib LIBRARY DESTINATION lib)
  endif()
  install(DIRECTORY "${headers}" DESTINATION include)
endfunction()

# One file of device code, <name>.o, for aclrtBinaryLoadFromFile.
function(ascendc_fatbin_library name)
  ascendc_library(${name} SHARED ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .o NO_SONAME ON
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/fatbin/${name}")
  install(TARGETS ${name} OPTIONAL LIBRARY DESTINATION fatbin/${name})
endfunction()

# Sets `kernels` to the target that compiles, and `words` to the arguments without their scope.
macro(shmsim_read_kernel_setting target)
  set(kernels ${target})
  if(TARGET ${target}.kernels)
    set(kernels ${target}.kernels)
  endif()
  set(words ${ARGN})
  list(REMOVE_ITEM words PRIVATE PUBLIC INTERFACE)
endmacro()

function(ascendc_include_directories target)
  shmsim_read_kernel_setting(${target} ${ARGN})
  target_include_directories(${kernels} PRIVATE ${words})
endfunction()

function(ascendc_compile_definitions target)
  shmsim_read_kernel_setting(${target} ${ARGN})
  target_compile_definitions(${kernels} PRIVATE ${words})
  if(words MATCHES "(^|;)(-D)?HAVE_WORKSPACE(=|;|$)")
    target_compile_options(${kernels} PRIVATE "$<$<COMPILE_LANGUAGE:ASC>:--shmsim-entries>")
  endif()
endfunction()

function(ascendc_compile_options target)
  shmsim_read_kernel_setting(${target} ${ARGN})
  list(FIND words -forward-options-to-host-compiler mark)
  if(mark GREATER_EQUAL 0)
    list(TRANSFORM words REPLACE "^-forward-options-to-host-compiler$" -Xhost-start)
    list(APPEND words -Xhost-end)
  endif()
  # CMake would drop a word that is repeated, such as -mllvm.
  list(TRANSFORM words REPLACE "^SHELL:" "")
  list(TRANSFORM words REPLACE "^(-[DI][^ ]* .*|[^-].* .*)$" "\"\\1\"")
  list(JOIN words " " words)
  target_compile_options(${kernels} PRIVATE "SHELL:${words}")
endfunction()
