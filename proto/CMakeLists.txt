# Each <name>.proto here becomes the library shmsim_proto_<name>, with "proto/<name>.pb.h".
# The lite runtime starts faster, and has no registry to share with a program's own messages.
find_package(Protobuf REQUIRED)

file(GLOB schemas CONFIGURE_DEPENDS *.proto)
foreach(schema IN LISTS schemas)
  cmake_path(GET schema STEM name)
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${name}.pb")
  add_custom_command(
    OUTPUT "${generated}.h" "${generated}.cc"
    COMMAND protobuf::protoc "--cpp_out=lite:${PROJECT_BINARY_DIR}" -I "${PROJECT_SOURCE_DIR}"
            "${schema}"
    DEPENDS "${schema}"
    VERBATIM)
  add_library(shmsim_proto_${name} STATIC "${generated}.cc" "${generated}.h")
  target_include_directories(shmsim_proto_${name} SYSTEM PUBLIC "${PROJECT_BINARY_DIR}")
  target_link_libraries(shmsim_proto_${name} PUBLIC protobuf::libprotobuf-lite)
endforeach()
