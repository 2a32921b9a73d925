shmsim_add_executable(casualty SOURCES casualty.cpp OPTIONS -O0 "-I${PROJECT_SOURCE_DIR}")
shmsim_add_executable(trials SOURCES trials.cpp OPTIONS -O0 "-I${PROJECT_SOURCE_DIR}")

add_executable(faults_test casualty_test.cpp limits_test.cpp scale_test.cpp surroundings_test.cpp)
set_target_properties(faults_test PROPERTIES UNITY_BUILD ON)
target_compile_options(faults_test PRIVATE -O0)
add_dependencies(faults_test casualty trials)
shmsim_gtest(faults_test SANITIZED MULTI_PROCESS SHARDS 2)
