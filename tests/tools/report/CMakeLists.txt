find_program(SHMSIM_CHROMIUM NAMES chromium chromium-browser google-chrome)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(report_test ${sources})
set_target_properties(report_test PROPERTIES UNITY_BUILD ON)
target_compile_options(report_test PRIVATE -O0)
target_compile_definitions(report_test PRIVATE CHROMIUM="$<$<BOOL:${SHMSIM_CHROMIUM}>:${SHMSIM_CHROMIUM}>")
# The trace's messages come from libshmsim; linking their library would define them a second time.
target_include_directories(report_test SYSTEM PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(report_test PRIVATE shmsim_report nlohmann_json::nlohmann_json)
shmsim_gtest(report_test INSIDES SANITIZED)

shmsim_add_subdirectories()
