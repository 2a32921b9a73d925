ascendc_test(library_2201_test 2201
  KERNELS library/arrange_test.cpp library/functions_test.cpp library/normalization_test.cpp
    library/scratch_test.cpp library/softmax_test.cpp)
ascendc_test(library_3510_test 3510 KERNELS library/dav_3510_test.cpp)

# A finding fails the process, so these show that right kernels get none.
foreach(name IN ITEMS library_2201_test library_3510_test)
  add_test(NAME ${name}.checked COMMAND ${name} --gtest_brief=1 --gtest_filter=-Mistakes.*)
  set_tests_properties(${name}.checked PROPERTIES ENVIRONMENT SHMSIM_CHECK=1)
endforeach()
