find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
find_package(OpenSSL 3 REQUIRED)

shmsim_component(bootstrap shmsim_proto_rendezvous ${CMAKE_DL_LIBS})

add_library(shmsim_tls MODULE tls/module.cpp)
target_link_libraries(shmsim_tls PRIVATE shmsim_internal OpenSSL::SSL)
set_target_properties(shmsim_tls PROPERTIES OUTPUT_NAME shmsim-tls CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/shmsim>")

foreach(target shmsim_bootstrap shmsim_tls)
  target_include_directories(${target} SYSTEM PRIVATE "${ASIO_INCLUDE_DIR}" "${OPENSSL_INCLUDE_DIR}")
  target_compile_definitions(${target} PRIVATE ASIO_NO_DEPRECATED ASIO_DISABLE_CO_AWAIT)
endforeach()
