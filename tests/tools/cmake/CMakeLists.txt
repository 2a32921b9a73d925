if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

add_executable(install_test install_test.cpp projects_test.cpp subproject_test.cpp)
set_target_properties(install_test PROPERTIES UNITY_BUILD ON)
target_compile_options(install_test PRIVATE -O0)
add_dependencies(install_test product)
shmsim_gtest(install_test SHARDS 2)
