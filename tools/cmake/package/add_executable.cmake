cmake_policy(VERSION 3.25)

# shmsim_add_executable(<name> SOURCES <file>... [ARCH <arch>] [OPTIONS <flag>...]
#                       [LIBRARIES <library>...])
#
# An ordinary executable target whose SOURCES go through shmsim-c++; sources added later go to the
# C++ compiler. They see the include folders and definitions of the target and its libraries, its
# CXX_STANDARD or else C++20, the build type's flags, the variable SHMSIM_KERNEL_OPTIONS and OPTIONS.
function(shmsim_add_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ARCH" "SOURCES;OPTIONS;LIBRARIES")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "shmsim_add_executable(${name}): its files must follow the word SOURCES")
  endif()
  if(NOT arg_ARCH)
    set(arg_ARCH dav-2201)
  endif()
  add_executable(${name})
  target_link_libraries(${name} PRIVATE shmsim::shmsim ${arg_LIBRARIES})

  set(standard "$<TARGET_PROPERTY:${name},CXX_STANDARD>")
  set(options --npu-arch=${arg_ARCH} "-std=c++$<IF:$<BOOL:${standard}>,${standard},20>")
  foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "${config}" capitals)
    separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS_${capitals}}")
    list(APPEND options "$<$<CONFIG:${config}>:${flags}>")
  endforeach()
  list(APPEND options ${SHMSIM_KERNEL_OPTIONS} ${arg_OPTIONS})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX SHMSIM_OPTIONS "${options}")
  set(options "$<FILTER:$<GENEX_EVAL:$<TARGET_PROPERTY:${name},SHMSIM_OPTIONS>>,INCLUDE,.>")

  foreach(source IN LISTS arg_SOURCES)
    shmsim_compile_for(${name} "${source}" "${options}")
  endforeach()
  if(CMAKE_EXPORT_COMPILE_COMMANDS)
    shmsim_editor_flags(flags "${options}")
    add_library(${name}.sources OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
    set_source_files_properties(${arg_SOURCES} PROPERTIES LANGUAGE CXX)
    set_target_properties(${name}.sources PROPERTIES
      COMPILE_OPTIONS "${flags}"
      COMPILE_DEFINITIONS "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>"
      INCLUDE_DIRECTORIES "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>"
      UNITY_BUILD OFF)
  endif()
endfunction()

# A custom command and not a CMake language, since under FetchContent the compiler is yet to be built.
function(shmsim_compile_for target source options)
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  cmake_path(GET source FILENAME file)
  string(MD5 unique "${source}")
  string(SUBSTRING "${unique}" 0 6 unique)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}.${unique}.${file}.o")
  add_custom_command(OUTPUT "${object}"
    COMMAND shmsim::compiler
      "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>"
      "-I$<JOIN:${folders},$<SEMICOLON>-I>" "${options}"
      -MD -MF "${object}.d" -c "${source}" -o "${object}"
    DEPENDS "${source}" "$<TARGET_FILE:shmsim::compiler>" "$<TARGET_FILE:shmsim::plugin>"
    DEPFILE "${object}.d"
    COMMENT "Building Ascend C object ${target}: ${file}"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${object}")
endfunction()
