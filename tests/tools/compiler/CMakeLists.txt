add_executable(compiler_test driver_test.cpp encoding_test.cpp hooks_test.cpp language_test.cpp linking_test.cpp)
set_target_properties(compiler_test PROPERTIES UNITY_BUILD ON)
shmsim_gtest(compiler_test SHARDS 2)

# The same program at two levels of optimisation.
foreach(level IN ITEMS O0 O2)
  foreach(program IN ITEMS hooks language)
    shmsim_add_executable(compiler_${program}_${level} SOURCES programs/${program}.cpp
      OPTIONS -${level} -g)
    add_dependencies(compiler_test compiler_${program}_${level})
  endforeach()
endforeach()
