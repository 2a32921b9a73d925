set(seed "${CMAKE_CURRENT_BINARY_DIR}/seed")
set(schema "${PROJECT_SOURCE_DIR}/proto/trace.proto")
add_custom_command(OUTPUT "${seed}"
  COMMAND "${Protobuf_PROTOC_EXECUTABLE}" --encode=shmsim.trace.wire.Chunk -I "${PROJECT_SOURCE_DIR}" "${schema}"
          < "${CMAKE_CURRENT_SOURCE_DIR}/seed.textproto" > "${seed}"
  DEPENDS seed.textproto "${schema}"
  VERBATIM)

shmsim_fuzzer(trace_fuzzer SOURCES fuzzer.cpp "${seed}" COVERS shmsim_report RUNS 2000
  ARGUMENTS -max_len=1024 "-seed_inputs=${seed}")
target_include_directories(trace_fuzzer SYSTEM PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(trace_fuzzer PRIVATE shmsim_open)
