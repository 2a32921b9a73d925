# ascendc_test(<name> <arch> KERNELS <file>... [HOST <file>...])
# A process simulates one chip, so each arch has executables. Most of a file's compile time goes
# into GoogleTest and kernel_operator.h, so the files of each list are compiled as one.
# A sanitized build links the plain build's objects: it is the library that is to be watched.
add_custom_target(ascendc_tests)
function(ascendc_test name arch)
  if(SHMSIM_SANITIZE)
    file(RELATIVE_PATH here "${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
    set(list "${SHMSIM_PLAIN_BUILD}/${here}/${name}.objects")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${list}")
    file(READ "${list}" objects)
    set_source_files_properties(${objects} PROPERTIES GENERATED ON)
    add_executable(${name} ${objects})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
    shmsim_gtest(${name} SANITIZED)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "KERNELS;HOST")
  list(TRANSFORM arg_KERNELS REPLACE ".+" "#include \"tests/device/ascendc/\\0\"\n")
  list(JOIN arg_KERNELS "" includes)
  set(joined "${CMAKE_CURRENT_BINARY_DIR}/Unity/${name}.cpp")
  file(CONFIGURE OUTPUT "${joined}" CONTENT "${includes}")
  shmsim_add_executable(${name} ARCH dav-${arch} SOURCES "${joined}")
  target_sources(${name} PRIVATE ${arg_HOST})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  shmsim_gtest(${name} DRAIN_LATE)
  add_dependencies(ascendc_tests ${name})
  file(GENERATE OUTPUT ${name}.objects CONTENT
    "$<FILTER:$<TARGET_PROPERTY:${name},SOURCES>,INCLUDE,[.]o$>;$<TARGET_OBJECTS:${name}>")
endfunction()

set(either_arch copy/copy_test.cpp core/atomic_test.cpp core/leftovers_test.cpp core/refusals_test.cpp
  core/scalar_test.cpp cube/boundary_test.cpp cube/load_test.cpp cube/product_test.cpp
  queue/queue_test.cpp sync/cross_core_test.cpp vector/boundaries_test.cpp
  core/intrinsics_test.cpp)
ascendc_test(ascendc_2002_test 2002
  KERNELS core/refusals_test.cpp cube/enhanced_copy_test.cpp vector/dav_2002_test.cpp)
ascendc_test(ascendc_2201_test 2201
  KERNELS ${either_arch} debug/print_test.cpp queue/findings_test.cpp)
ascendc_test(ascendc_3510_test 3510
  KERNELS ${either_arch} simt/numbers_test.cpp simt/threads_test.cpp)

set(c_api c_api/copy_test.cpp c_api/cube_test.cpp c_api/mistakes_test.cpp)
ascendc_test(c_api_2201_test 2201 KERNELS ${c_api} c_api/vector_test.cpp)
ascendc_test(c_api_3510_test 3510 KERNELS ${c_api} c_api/register_test.cpp)

# The references of these kernels are apart from them, so that no Ascend C compiler has a hand in
# both.
ascendc_test(vector_2201_test 2201 KERNELS vector/tensor_kernels.cpp vector/mistake_kernels.cpp
  HOST vector/image.cpp vector/mistake_test.cpp vector/tensor_test.cpp)
ascendc_test(vector_3510_test 3510
  KERNELS reg/register_kernels.cpp reg/memory_kernels.cpp vector/dav_3510_kernels.cpp
  HOST reg/register_test.cpp reg/memory_test.cpp vector/dav_3510_test.cpp vector/image.cpp)
ascendc_test(tensor_api_test 3510
  KERNELS tensor_api/copy_test.cpp tensor_api/layout_test.cpp tensor_api/product_test.cpp
  HOST tensor_api/refusals_test.cpp)

add_subdirectory(library)
add_subdirectory(simt)

foreach(arch 2201 3510)
  ascendc_test(matmul_${arch}_test ${arch}
    KERNELS matmul/cube_test.cpp matmul/served_test.cpp matmul/tiling_test.cpp)
  if(NOT SHMSIM_SANITIZE)
    add_test(NAME matmul_${arch}_test.checked COMMAND matmul_${arch}_test --gtest_brief=1)
    set_tests_properties(matmul_${arch}_test.checked PROPERTIES ENVIRONMENT SHMSIM_CHECK=1)
    add_test(NAME matmul_${arch}_test.workers COMMAND matmul_${arch}_test --gtest_brief=1)
    set_tests_properties(matmul_${arch}_test.workers PROPERTIES ENVIRONMENT SHMSIM_CPUS_PER_PE=3)
  endif()
endforeach()

add_executable(ascendc_host_test cube/lacking_types_test.cpp not_simulated_test.cpp
  numbers/convert_test.cpp vector/refusals_test.cpp vector/walk_test.cpp)
set_target_properties(ascendc_host_test PROPERTIES UNITY_BUILD ON)
shmsim_gtest(ascendc_host_test INSIDES)
add_dependencies(ascendc_host_test shmsim_cxx shmsim_plugin)
target_sources(ascendc_host_test PRIVATE c_api/refusals_test.cpp)
