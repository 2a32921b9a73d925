# The workloads serve the tests and `run`, and are not installed.
if(SHMSIM_BUILD_TESTS)
  foreach(arch 2201 3510)
    shmsim_add_executable(workloads_${arch} SOURCES workloads.cpp ARCH dav-${arch})
    target_include_directories(workloads_${arch} PRIVATE "${PROJECT_SOURCE_DIR}")
  endforeach()
  target_compile_definitions(workloads_3510 PRIVATE CALIBRATE_DAV_3510)
endif()
