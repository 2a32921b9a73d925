# Where this stand-in for CANN is, for the files beside this one.
include_guard(GLOBAL)

get_filename_component(shmsim_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
cmake_path(GET shmsim_folder PARENT_PATH shmsim_folder)
set(SHMSIM_CANN "${shmsim_folder}" CACHE INTERNAL "")

# shmsim_use_cann(<target> <scope>): gives the target the headers and the libraries.
function(shmsim_use_cann target scope)
  target_include_directories(${target} SYSTEM ${scope} "$<BUILD_INTERFACE:${SHMSIM_CANN}/include>")
  target_link_directories(${target} ${scope} "$<BUILD_INTERFACE:${SHMSIM_CANN}/lib64>")
  target_link_libraries(${target} ${scope} "${SHMSIM_CANN}/lib64/libshmsim.so")
endfunction()
