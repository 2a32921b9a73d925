# The flags and the rules of the language ASC, in the terms that CMake has for a compiler like clang.

set(CMAKE_ASC_FLAGS_INIT "")
set(CMAKE_ASC_FLAGS_DEBUG_INIT "-O0 -g")
set(CMAKE_ASC_FLAGS_RELEASE_INIT "-O3 -DNDEBUG")
set(CMAKE_ASC_FLAGS_RELWITHDEBINFO_INIT "-O2 -g -DNDEBUG")
set(CMAKE_ASC_FLAGS_MINSIZEREL_INIT "-Os -DNDEBUG")
cmake_initialize_per_config_variable(CMAKE_ASC_FLAGS "Flags used by the Ascend C compiler")

# As options of the folder, these reach the entries for editors too.
if(CMAKE_ASC_ARCHITECTURES)
  add_compile_options("$<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>")
endif()
if(CMAKE_ASC_ENABLE_SIMT)
  add_compile_options("$<$<COMPILE_LANGUAGE:ASC>:--enable-simt>")
endif()
if(CMAKE_ASC_STANDARD)
  add_compile_options("$<$<COMPILE_LANGUAGE:ASC>:-std=c++${CMAKE_ASC_STANDARD}>")
endif()

set(CMAKE_INCLUDE_FLAG_ASC -I)
set(CMAKE_INCLUDE_SYSTEM_FLAG_ASC "-isystem ")
set(CMAKE_ASC_COMPILE_OPTIONS_VISIBILITY -fvisibility=)
set(CMAKE_DEPFILE_FLAGS_ASC "-MD -MT <DEP_TARGET> -MF <DEP_FILE>")
set(CMAKE_ASC_DEPFILE_FORMAT gcc)
set(CMAKE_ASC_DEPENDS_USE_COMPILER TRUE)

set(CMAKE_ASC_LINKER_WRAPPER_FLAG -Xlinker " ")
set(CMAKE_EXE_EXPORTS_ASC_FLAG -Wl,--export-dynamic)
set(CMAKE_SHARED_LIBRARY_SONAME_ASC_FLAG -Wl,-soname,)
foreach(shmsim_kind IN ITEMS EXECUTABLE SHARED_LIBRARY)
  set(CMAKE_${shmsim_kind}_RUNTIME_ASC_FLAG -Wl,-rpath,)
  set(CMAKE_${shmsim_kind}_RUNTIME_ASC_FLAG_SEP :)
  set(CMAKE_${shmsim_kind}_RPATH_LINK_ASC_FLAG -Wl,-rpath-link,)
endforeach()

set(CMAKE_ASC_COMPILE_OBJECT
  "<CMAKE_ASC_COMPILER> <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -xasc -c <SOURCE>")
set(CMAKE_ASC_LINK_EXECUTABLE
  "<CMAKE_ASC_COMPILER> <FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
string(JOIN " " CMAKE_ASC_CREATE_SHARED_LIBRARY
  "<CMAKE_ASC_COMPILER> <LANGUAGE_COMPILE_FLAGS> <LINK_FLAGS> -shared <SONAME_FLAG><TARGET_SONAME>"
  "<OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_ASC_CREATE_SHARED_MODULE "${CMAKE_ASC_CREATE_SHARED_LIBRARY}")
set(CMAKE_ASC_CREATE_STATIC_LIBRARY
  "<CMAKE_COMMAND> -E rm -f <TARGET>" "<CMAKE_AR> qcs <TARGET> <LINK_FLAGS> <OBJECTS>")

set(CMAKE_ASC_INFORMATION_LOADED 1)

if(NOT TARGET asc.sources)
  add_subdirectory("${CMAKE_CURRENT_LIST_DIR}/editors" "${CMAKE_BINARY_DIR}/CMakeFiles/asc")
endif()
