shmsim_fuzzer(bootstrap_fuzzer SOURCES fuzzer.cpp COVERS shmsim_bootstrap RUNS 20000
  ARGUMENTS -max_len=128 "-dict=${CMAKE_CURRENT_SOURCE_DIR}/words.dict")
