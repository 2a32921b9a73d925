add_executable(compiler_test dialect_test.cpp driver_test.cpp encoding_test.cpp hooks_test.cpp
  host_code_test.cpp lacks_test.cpp language_test.cpp limits_test.cpp linking_test.cpp outputs_test.cpp)
set_target_properties(compiler_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(compiler_test PRIVATE SHMSIM_CLANG="${SHMSIM_LLVM}/bin/clang++")
shmsim_gtest(compiler_test SHARDS 2)

# The same programs at two levels of optimisation.
set(frees_ub_O0 --cce-disable-asc-reserved-ubuf --cce-disable-vf-stack-reserved-ubuf)
foreach(level IN ITEMS O0 O2)
  foreach(program IN ITEMS hooks language)
    shmsim_add_executable(compiler_${program}_${level} SOURCES programs/${program}.cpp
      OPTIONS -${level} -g)
    add_dependencies(compiler_test compiler_${program}_${level})
  endforeach()
  shmsim_add_executable(compiler_limits_${level} ARCH dav-3510 SOURCES programs/limits.cpp
    OPTIONS -${level} -Wno-uninitialized ${frees_ub_${level}})
  shmsim_add_executable(compiler_conventions_${level} ARCH dav-3510
    SOURCES programs/conventions.cpp OPTIONS -${level})
  add_dependencies(compiler_test compiler_conventions_${level} compiler_limits_${level})
endforeach()
