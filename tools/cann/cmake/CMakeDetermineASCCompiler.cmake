# Runs once for a build tree. What it writes is read by each later run of CMake.

cmake_path(SET shmsim_bin NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../bin")
find_program(CMAKE_ASC_COMPILER bisheng PATHS "${shmsim_bin}" NO_DEFAULT_PATH REQUIRED
  DOC "Ascend C compiler")
find_program(CMAKE_AR ar REQUIRED)
mark_as_advanced(CMAKE_ASC_COMPILER CMAKE_AR)
if(NOT CMAKE_ASC_SOURCE_FILE_EXTENSIONS)
  set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc)
endif()
set(CMAKE_ASC_COMPILER_ENV_VAR "")

# The preference is above that of C++, so that the compiler links whatever holds a kernel, and adds
# the simulator. The last two lines are what CMake learns from a C or C++ compiler, if there is one.
file(CONFIGURE OUTPUT "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY CONTENT [=[
set(CMAKE_ASC_COMPILER [[@CMAKE_ASC_COMPILER@]])
set(CMAKE_ASC_COMPILER_LOADED 1)
set(CMAKE_ASC_COMPILER_ENV_VAR "")
set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS @CMAKE_ASC_SOURCE_FILE_EXTENSIONS@)
set(CMAKE_ASC_OUTPUT_EXTENSION .o)
set(CMAKE_ASC_LINKER_PREFERENCE 35)
set(CMAKE_ASC_LINKER_PREFERENCE_PROPAGATES 1)
set(CMAKE_SIZEOF_VOID_P 8)
set(CMAKE_EXECUTABLE_FORMAT ELF)
]=])
