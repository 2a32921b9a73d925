# A process simulates one chip, so each arch has an executable of its own.
function(shmsim_ascendc_test arch)
  shmsim_add_executable(ascendc_${arch}_test ARCH dav-${arch} SOURCES ${ARGN})
  shmsim_gtest(ascendc_${arch}_test DRAIN_LATE)
endfunction()

shmsim_ascendc_test(2002 enhanced_copy_test.cpp)
shmsim_ascendc_test(2201 copy_test.cpp cube_test.cpp sync_test.cpp findings_test.cpp)
shmsim_ascendc_test(3510 copy_test.cpp cube_test.cpp sync_test.cpp)

pkg_check_modules(openblas IMPORTED_TARGET openblas)
if(openblas_FOUND)
  shmsim_add_executable(mmad_benchmark SOURCES mmad_benchmark.cpp
    LIBRARIES shmsim_internal PkgConfig::openblas GTest::gtest)
  set_target_properties(mmad_benchmark PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
