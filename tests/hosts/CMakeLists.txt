add_executable(on_hosts on_hosts.cpp)
target_link_libraries(on_hosts PRIVATE shmsim_test_support shmsim_bootstrap)
target_compile_options(on_hosts PRIVATE -O0)
add_dependencies(on_hosts shmsim_launcher)
