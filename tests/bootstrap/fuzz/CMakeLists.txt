# Brief, seeded runs of libFuzzer, under AddressSanitizer and UndefinedBehaviorSanitizer. For a long
# one, start build/tests/bootstrap/fuzz/bootstrap_fuzzer without arguments.
include(CheckCXXSourceCompiles)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
set(CMAKE_REQUIRED_LINK_OPTIONS ${sanitizers})
check_cxx_source_compiles("extern \"C\" int LLVMFuzzerTestOneInput() { return 0; }" SHMSIM_HAS_FUZZER)
if(NOT SHMSIM_HAS_FUZZER OR CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  return()
endif()

set(sources address admission error framing meeting)
list(TRANSFORM sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/bootstrap/\\0.cpp")
add_executable(bootstrap_fuzzer fuzzer.cpp ${sources})
target_compile_options(bootstrap_fuzzer PRIVATE -O0 ${sanitizers})
target_link_options(bootstrap_fuzzer PRIVATE ${sanitizers})
target_link_libraries(bootstrap_fuzzer PRIVATE shmsim_internal shmsim_proto_rendezvous)
add_test(NAME bootstrap_fuzzer
  COMMAND bootstrap_fuzzer -seed=1 -runs=20000 -max_len=128 -verbosity=0
          "-dict=${CMAKE_CURRENT_SOURCE_DIR}/words.dict")
