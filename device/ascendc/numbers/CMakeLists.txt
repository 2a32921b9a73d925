find_package(hwy REQUIRED)

# Hot loops are compiled for the baseline and for AVX2. More targets would only add build time.
add_library(shmsim_highway INTERFACE)
target_link_libraries(shmsim_highway INTERFACE hwy::hwy)
target_compile_definitions(shmsim_highway INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3|HWY_AVX3_DL)")
target_compile_options(shmsim_highway INTERFACE
  -ffp-contract=off -fno-math-errno -fno-trapping-math
  "$<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>")

shmsim_component(numbers shmsim_highway)
