# The kernels are apart from the tests, so that only they go through the Ascend C compiler.
add_library(vector_test_image OBJECT image.cpp)
target_link_libraries(vector_test_image PUBLIC shmsim_test_support)

shmsim_add_executable(tensor_test SOURCES tensor_kernels.cpp LIBRARIES vector_test_image)
target_sources(tensor_test PRIVATE tensor_test.cpp walk_test.cpp)
shmsim_gtest(tensor_test DRAIN_LATE)

shmsim_add_executable(register_test ARCH dav-3510 SOURCES register_kernels.cpp
  LIBRARIES vector_test_image)
target_sources(register_test PRIVATE register_test.cpp)
shmsim_gtest(register_test DRAIN_LATE)
