file(GLOB sources CONFIGURE_DEPENDS *.cpp *.c)
add_executable(acl_test ${sources})
target_compile_options(acl_test PRIVATE -O0)
shmsim_gtest(acl_test DRAIN_LATE)
