shmsim_add_executable(simt_test SOURCES simt_test.cpp ARCH dav-3510)
shmsim_gtest(simt_test DRAIN_LATE)
