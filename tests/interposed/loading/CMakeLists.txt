# A program whose main is in a shared library, and two executables that reach shmsim only through it.
add_library(loading_program SHARED program.cpp)
target_link_libraries(loading_program PRIVATE shmsim shmsim_internal)
target_compile_options(loading_program PRIVATE -O0 -g1)
add_executable(loading_linked linked.c)
target_link_libraries(loading_linked PRIVATE loading_program)
add_executable(loading_opened opened.c)
target_link_libraries(loading_opened PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(loading_opened PRIVATE "PROGRAM=\"$<TARGET_FILE:loading_program>\"")

add_executable(loading_test loading_test.cpp)
add_dependencies(loading_test loading_linked loading_opened)
target_compile_options(loading_test PRIVATE -O0)
shmsim_gtest(loading_test)
