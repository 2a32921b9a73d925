add_executable(tuning_test comparison_test.cpp profile_test.cpp scene.cpp)
set_target_properties(tuning_test PROPERTIES UNITY_BUILD ON)
target_compile_options(tuning_test PRIVATE -O0)
target_include_directories(tuning_test SYSTEM PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(tuning_test PRIVATE shmsim_report)
shmsim_gtest(tuning_test INSIDES SANITIZED)

shmsim_add_executable(tuning_kernels SOURCES kernels.cpp)
add_test(NAME tuning_files_test COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/files_test.py")
set_tests_properties(tuning_files_test PROPERTIES TIMEOUT 300
  ENVIRONMENT "SHMSIM=${PROJECT_BINARY_DIR}/bin/shmsim;KERNELS=$<TARGET_FILE:tuning_kernels>")
