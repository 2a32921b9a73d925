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

find_program(SHMSIM_FIREFOX NAMES firefox-esr firefox)
shmsim_add_executable(report_faulty SOURCES programs/faulty.cpp)
foreach(browser chromium firefox)
  string(TOUPPER SHMSIM_${browser} program)
  add_test(NAME page_test.${browser}
    COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/page_input_test.py")
  set_tests_properties(page_test.${browser} PROPERTIES TIMEOUT 900 LABELS multi_process
    DISABLED $<NOT:$<BOOL:${${program}}>> ENVIRONMENT
    "SHMSIM_BUILD=${PROJECT_BINARY_DIR};BROWSER=${${program}};PROTOC=${Protobuf_PROTOC_EXECUTABLE}")
endforeach()

shmsim_add_subdirectories()
