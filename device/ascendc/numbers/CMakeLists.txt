find_package(hwy REQUIRED GLOBAL)

# Hot loops are compiled for the baseline and for AVX2. More targets mostly add build time.
# On aarch64 the baseline is NEON; vectors of SVE have no size, and cannot be kept in arrays.
# Only the headers are used: see host_target.h.
add_library(shmsim_highway INTERFACE)
target_include_directories(shmsim_highway SYSTEM INTERFACE
  "$<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>")
target_compile_definitions(shmsim_highway INTERFACE HWY_IS_DEBUG_BUILD=0
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3|HWY_AVX3_DL|SHMSIM_HWY_SVE)"
  "SHMSIM_HWY_SVE=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_compile_options(shmsim_highway INTERFACE
  -ffp-contract=off -fno-math-errno -fno-trapping-math
  "$<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>")

shmsim_component(ascendc_numbers shmsim_highway)
