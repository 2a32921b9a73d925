find_package(ZLIB REQUIRED GLOBAL)
shmsim_component(trace shmsim_proto_trace ZLIB::ZLIB)
