# Lays the build tree out like an installed one. Whatever stands in either finds the rest by
# relative paths, so both can be used alike and an installed one can be moved.
#
#   bin                   shmsim and shmsim-c++
#   include/shmsim/NAME   The public headers of a component; links to the sources in a build tree
#   lib                   The libraries, and the packages for CMake and pkg-config
#   lib/shmsim            The compiler's plugin, the gateway, and the stand-in for a CANN installation
#   share/shmsim          The scripts for gdb

# The generator expression keeps a multi-configuration generator from adding a folder.
set(SHMSIM_BIN "$<1:${PROJECT_BINARY_DIR}/bin>")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
set(SHMSIM_PACKAGE_FOLDER lib/cmake/shmsim)
set(SHMSIM_CANN_FOLDER lib/shmsim/cann)

# All that these hold for a program is in libshmsim.
set(SHMSIM_VENDOR_LIBRARIES
  acl_mdl acl_rt aclshmem ascend_dump ascend_hal ascendalog ascendc_runtime ascendcl c_sec
  error_manager exe_graph graph graph_base hccl hcomm metadef mmpa nnopbase opapi opp_registry
  platform profapi register rt2_registry runtime shmem shmem_utils tiling_api unified_dlog)

# shmsim_public_headers(<target> <name> <source folder> [<subfolder>...])
# Makes the folder include/shmsim/<name>, and puts it and these subfolders on users' include path.
function(shmsim_public_headers target name source)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/shmsim")
  file(CREATE_LINK "${source}" "${PROJECT_BINARY_DIR}/include/shmsim/${name}" SYMBOLIC)
  foreach(subfolder IN ITEMS "" ${ARGN})
    target_include_directories(${target} INTERFACE
      "$<BUILD_INTERFACE:${source}${subfolder}>"
      "$<INSTALL_INTERFACE:include/shmsim/${name}${subfolder}>")
  endforeach()
  if(PROJECT_IS_TOP_LEVEL)
    install(DIRECTORY "${source}/" DESTINATION include/shmsim/${name})
  endif()
endfunction()

add_library(shmsim_headers INTERFACE)
shmsim_public_headers(shmsim_headers device "${PROJECT_SOURCE_DIR}/device/include")
shmsim_public_headers(shmsim_headers runtime "${PROJECT_SOURCE_DIR}/runtime/include" /compat)
set(SHMSIM_HEADER_FOLDERS include/shmsim/device include/shmsim/runtime include/shmsim/runtime/compat)

function(shmsim_require_llvm_19 accepted program)
  execute_process(COMMAND "${program}" --version OUTPUT_VARIABLE version)
  if(NOT version MATCHES "^19\\.")
    set(${accepted} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(SHMSIM_LLVM_CONFIG NAMES llvm-config-19 llvm-config NAMES_PER_DIR REQUIRED
  VALIDATOR shmsim_require_llvm_19)
execute_process(COMMAND "${SHMSIM_LLVM_CONFIG}" --prefix
  OUTPUT_VARIABLE SHMSIM_LLVM OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# The project builds its own kernels with the package's functions.
set(package "${PROJECT_BINARY_DIR}/${SHMSIM_PACKAGE_FOLDER}")
configure_file("${CMAKE_CURRENT_LIST_DIR}/package/language.cmake.in" "${package}/language.cmake" @ONLY)
foreach(name IN ITEMS add_executable add_test editors)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/package/${name}.cmake" "${package}/" COPYONLY)
  include("${package}/${name}.cmake")
endforeach()
include("${package}/language.cmake")
