# A process simulates one chip, so each arch has an executable of its own.
function(shmsim_ascendc_test arch)
  shmsim_add_executable(ascendc_${arch}_test ARCH dav-${arch} SOURCES ${ARGN})
  shmsim_gtest(ascendc_${arch}_test DRAIN_LATE)
endfunction()

shmsim_ascendc_test(2002 enhanced_copy_test.cpp)
shmsim_ascendc_test(2201 copy_test.cpp cube_test.cpp sync_test.cpp findings_test.cpp)
shmsim_ascendc_test(3510 copy_test.cpp cube_test.cpp sync_test.cpp)
