foreach(level O0 O2)
  shmsim_add_executable(callers_${level} ARCH dav-3510 SOURCES callers.cpp OPTIONS -${level} -g)
endforeach()

add_executable(callers_test callers_test.cpp)
target_compile_options(callers_test PRIVATE -O0)
add_dependencies(callers_test callers_O0 callers_O2)
target_link_libraries(callers_test PRIVATE nlohmann_json::nlohmann_json)
shmsim_gtest(callers_test MULTI_PROCESS)
