find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
shmsim_component(bootstrap shmsim_proto_rendezvous ${CMAKE_DL_LIBS})
target_include_directories(shmsim_bootstrap SYSTEM PRIVATE "${ASIO_INCLUDE_DIR}")
target_compile_definitions(shmsim_bootstrap PRIVATE ASIO_NO_DEPRECATED ASIO_DISABLE_CO_AWAIT)
