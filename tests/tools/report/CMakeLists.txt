find_program(SHMSIM_CHROMIUM NAMES chromium chromium-browser google-chrome)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(report_test ${sources})
set_target_properties(report_test PROPERTIES UNITY_BUILD ON)
target_compile_options(report_test PRIVATE -O0)
target_compile_definitions(report_test PRIVATE CHROMIUM="$<$<BOOL:${SHMSIM_CHROMIUM}>:${SHMSIM_CHROMIUM}>")
target_link_libraries(report_test PRIVATE shmsim_proto_trace nlohmann_json::nlohmann_json)
shmsim_gtest(report_test SANITIZED)

shmsim_add_subdirectories(fuzz)
