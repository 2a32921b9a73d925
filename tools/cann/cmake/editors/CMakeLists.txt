# The entries of ASC sources in compile_commands.json. CMake writes none of its own for Make, and for
# Ninja they hold flags that clangd refuses. So the sources also join a target that is never built,
# as C++. That takes a folder of its own, since a source has one language in each.
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/../../../../cmake/shmsim/editors.cmake")

# This runs inside project(), before C++ is set up. A project without C++ gets entries only from Ninja.
set(CMAKE_CXX_COMPILER "${CMAKE_ASC_COMPILER}")
foreach(language IN ITEMS ASC CXX)
  set(CMAKE_${language}_COMPILE_OBJECT
    "<CMAKE_${language}_COMPILER> <DEFINES> <INCLUDES> <FLAGS> -c <SOURCE>")
  set(CMAKE_${language}_COMPILE_OPTIONS_EXPLICIT_LANGUAGE "")
  set(CMAKE_${language}_FLAGS "")
  set(CMAKE_INCLUDE_FLAG_${language} -I)
endforeach()

add_library(asc.sources OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_LIST_FILE}")
set_target_properties(asc.sources PROPERTIES
  COMPILE_OPTIONS "" EXPORT_COMPILE_COMMANDS ON LINKER_LANGUAGE ASC UNITY_BUILD OFF)

# A generator expression for a property of a target, with its conditions on ASC taken as met.
function(shmsim_property_for_asc result target property)
  get_property(own TARGET ${target} PROPERTY ${property})
  string(REGEX REPLACE "\\$<COMPILE_LANGUAGE:[^>]*ASC[^>]*>" 1 own "${own}")
  set_property(TARGET ${target} PROPERTY SHMSIM_${property} "${own}")
  set(own "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},SHMSIM_${property}>>")
  set(${result} "$<REMOVE_DUPLICATES:${own};$<TARGET_PROPERTY:${target},${property}>>" PARENT_SCOPE)
endfunction()

# Its other sources move too, as CMake exports all of a target or nothing.
function(shmsim_describe_asc_target target)
  get_target_property(folder ${target} SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  string(GENEX_STRIP "${sources}" sources)
  set(kernels "")
  set(others "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
    if(EXISTS "${source}")
      get_source_file_property(language "${source}" TARGET_DIRECTORY ${target} LANGUAGE)
      if(language STREQUAL "ASC")
        list(APPEND kernels "${source}")
      elseif(language MATCHES "^(C|CXX)$")
        list(APPEND others "${source}")
      endif()
    endif()
  endforeach()
  if(NOT kernels)
    return()
  endif()

  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_sources(asc.sources PRIVATE ${kernels} ${others})
  shmsim_property_for_asc(definitions ${target} COMPILE_DEFINITIONS)
  shmsim_property_for_asc(folders ${target} INCLUDE_DIRECTORIES)
  shmsim_property_for_asc(options ${target} COMPILE_OPTIONS)
  shmsim_editor_flags(flags "${options}")
  set(language ASC)
  if(CMAKE_CXX_COMPILER_LOADED)
    set(language CXX)
  endif()
  set_source_files_properties(${kernels} ${others} TARGET_DIRECTORY asc.sources PROPERTIES
    LANGUAGE ${language} COMPILE_DEFINITIONS "${definitions}" INCLUDE_DIRECTORIES "${folders}"
    COMPILE_OPTIONS "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")
  set_source_files_properties(${kernels} TARGET_DIRECTORY asc.sources PROPERTIES
    COMPILE_OPTIONS "${flags}")
endfunction()

function(shmsim_describe_asc_targets folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  list(REMOVE_ITEM targets asc.sources)
  foreach(target IN LISTS targets)
    get_target_property(is_exported ${target} EXPORT_COMPILE_COMMANDS)
    if(is_exported)
      shmsim_describe_asc_target(${target})
    endif()
  endforeach()
  get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    shmsim_describe_asc_targets("${subfolder}")
  endforeach()
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
  CALL shmsim_describe_asc_targets "${CMAKE_SOURCE_DIR}")
