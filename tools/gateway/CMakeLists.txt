# The only part of shmsim that links UCX, and only a job on several hosts starts it.
pkg_check_modules(ucx REQUIRED IMPORTED_TARGET ucx)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(shmsim_gateway ${sources})
target_link_libraries(shmsim_gateway PRIVATE
  shmsim_insides shmsim_internal shmsim_proto_gateway shmsim_proto_trace ZLIB::ZLIB PkgConfig::ucx)
set_target_properties(shmsim_gateway PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 OUTPUT_NAME shmsim-gateway
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/shmsim")
