foreach(level O0 O2)
  shmsim_add_executable(callers_${level} ARCH dav-3510 SOURCES callers.cpp OPTIONS -${level} -g)
endforeach()
shmsim_scenario_test(findings_test SOURCES callers_test.cpp launches_test.cpp reporting_test.cpp
  PROGRAMS callers_O0 callers_O2 flags launches INSIDES)
target_link_libraries(findings_test PRIVATE nlohmann_json::nlohmann_json)

add_test(NAME sarif_test COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/sarif_test.py")
set_tests_properties(sarif_test PROPERTIES TIMEOUT 300 LABELS multi_process
  ENVIRONMENT "SHMSIM_BUILD=${PROJECT_BINARY_DIR}")
