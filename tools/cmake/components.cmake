# How the project's own code is compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

set(SHMSIM_WARNINGS -Wall -Wextra)
if(SHMSIM_WERROR)
  list(APPEND SHMSIM_WARNINGS -Werror)
endif()
# For shmsim_add_executable. The tests' kernels take longer to compile than to run.
set(SHMSIM_KERNEL_OPTIONS ${SHMSIM_WARNINGS} "$<$<NOT:$<CONFIG:Debug>>:-O1>")

# The machine's thread outlasts a dlclose. The PEs of a job compare their build ids.
set(SHMSIM_LIBRARY_OPTIONS LINKER:-Bsymbolic-functions LINKER:-z,nodelete LINKER:--build-id)

# What the project's own targets link: its headers by their paths from the root, and its flags.
add_library(shmsim_internal INTERFACE)
target_include_directories(shmsim_internal INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(shmsim_internal INTERFACE ${SHMSIM_WARNINGS} -fno-semantic-interposition)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  # As on x86-64, so that both give the same results and simulated times.
  target_compile_options(shmsim_internal INTERFACE -fsigned-char -ffp-contract=off)
endif()
# g++ takes the files of a unity build for headers.
target_compile_options(shmsim_internal INTERFACE "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
target_link_libraries(shmsim_internal INTERFACE shmsim_headers fmt::fmt Threads::Threads)

# shmsim_component(<name> [<library>...] [FOLDERS <folder>...])
# Makes the .cpp files of these folders, or the current one, a part of libshmsim, as shmsim_<name>.
# Most of a small file's compile time goes into the standard headers, so the files are compiled as
# one, and their private names must differ. Highway includes a file again for each instruction
# set, so such a file stays alone.
function(shmsim_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" FOLDERS)
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${arg_FOLDERS})
  add_library(shmsim_${name} OBJECT ${sources})
  target_link_libraries(shmsim_${name} PUBLIC shmsim_internal ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(shmsim PRIVATE shmsim_${name})
  set_property(GLOBAL APPEND PROPERTY SHMSIM_COMPONENTS shmsim_${name})
  if(NOT name STREQUAL interposed)
    target_link_libraries(shmsim_insides PRIVATE shmsim_${name})
  endif()
  set_target_properties(shmsim_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  foreach(source IN LISTS sources)
    file(STRINGS "${source}" includes_itself REGEX "foreach_target\\.h" LIMIT_COUNT 1)
    if(includes_itself)
      set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# Adds the named folders, or else all below the current one, that have a CMakeLists.txt.
function(shmsim_add_subdirectories)
  set(folders ${ARGN})
  if(NOT folders)
    set(folders *)
  endif()
  foreach(folder IN LISTS folders)
    file(GLOB lists CONFIGURE_DEPENDS "${folder}/CMakeLists.txt")
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH found)
      add_subdirectory("${found}")
    endforeach()
  endforeach()
endfunction()
