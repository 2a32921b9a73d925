// The C API's copies between GM and UB, and its scalar calls.
#include "tests/device/ascendc/c_api/buffer.h"

namespace shmsim::test {
namespace {

// The numbers from 0 on.
__aicore__ __gm__ int16_t* numbers_in(__gm__ uint8_t* gm) {
  asc_copy_ub2gm_sync(gm, ramp<int16_t>(9, 0), 1024);
  return reinterpret_cast<__gm__ int16_t*>(gm);
}

#if SHMSIM_ARCH == 2201

SCALAR_TEST(CCopies, CountGapsInBlocksOrBytes) {
  __gm__ int16_t* gm = numbers_in(checks.gm);
  __ubuf__ int16_t* ub = ramp<int16_t>(0, -1, 0);
  CHECK_AFTER(asc_copy_gm2ub(ub, gm, 2, 1, 2, 1), ub[32] + ub[16], 48 - 1);
  asc_set_copy_pad_val(int16_t{77});
  CHECK_AFTER(asc_copy_gm2ub_align(ub, gm, 2, 6, 1, 2, 4, 1), ub[32] + ub[33], 77 + 5);
  asc_copy_ub2gm_align(gm, ub, 2, 4, 0, 0, 1, 2);
  asc_sync_mte3(0);
  CHECK_AFTER(asc_copy_gm2ub(ub, gm, 32), ub[2] + ub[4], 2 + 5);
}

#else

SCALAR_TEST(CCopies, CountStridesInBytes) {
  __gm__ int16_t* gm = numbers_in(checks.gm);
  __ubuf__ int16_t* ub = ramp<int16_t>(0, -1, 0);
  CHECK_AFTER(asc_copy_gm2ub(ub, gm, 2, 32, 96, 64), ub[32] + ub[16], 48 - 1);
  asc_set_copy_pad_val(int16_t{77});
  constexpr auto kCached = asc_load_l2_cache_mode::NORMAL_FIRST_VICTIM;
  CHECK_AFTER(asc_copy_gm2ub_align(ub, gm, 2, 6, 1, 2, true, kCached, 10, 64), ub[32] + ub[33], 82);
  CHECK_AFTER(asc_copy_gm2ub_align(ub, gm, 2, 6, 1, 2, false, 4, 10, 64), ub[32] + ub[36], 10);
  CHECK_AFTER(asc_copy_gm2ub_align(ub, gm, 2, 6, 0, 0, true, 0, 10, 6), ub[3] + ub[6], 5 + 77);
  asc_set_gm2ub_loop_size(2, 2);
  asc_set_gm2ub_loop1_stride(20, 32);
  asc_set_gm2ub_loop2_stride(200, 64);
  CHECK_AFTER(asc_copy_gm2ub_align(ub, gm, 32), ub[49], 111);
  asc_init();
  asc_copy_ub2gm_align(gm, ub, 2, 4, asc_store_l2_cache_mode::NOTALLOC_CLEAN, 6, 64);
  asc_sync_mte3(0);
  CHECK_AFTER(asc_copy_gm2ub(ub, gm, 32), ub[2] + ub[4], 2 + 101);
}

SCALAR_TEST(CCopies, FollowTheAxesThatWereSet) {
  __gm__ int16_t* gm = numbers_in(checks.gm);
  __ubuf__ int16_t* ub = slot<int16_t>(0);
  asc_set_ndim_loop0_stride(1, 10);
  asc_set_ndim_loop1_stride(4, 1);
  asc_ndim_pad_count_config padding;
  padding.loop1_lp_count = 1;
  asc_set_ndim_pad_count(padding);
  asc_set_ndim_pad_value(int16_t{77});
  CHECK_AFTER(asc_ndim_copy_gm2ub(ub, gm, 3, 2, 1, 1, 1, 0, 1, true, 0), ub[10], 21);
  CHECK(ub[0] + ub[11], 2 * 77);
}

SCALAR_TEST(CScalars, RoundAndReachGm) {
  CHECK(asc_float2int32_rn(2.5) + asc_float2int32_rna(2.5), 5);
  CHECK(asc_float2int32_rd(-2.5) + asc_float2int32_ru(0.5), -2);
  auto* word = reinterpret_cast<__gm__ int32_t*>(checks.gm);
  asc_store_dev(word, 5);
  CHECK(asc_atomic_sub(word, 2), 5);
  CHECK(asc_atomic_exch(word, 0), 3);
}

#endif

SCALAR_TEST(CCopies, AddAtomicallyWhileAskedTo) {
  __gm__ int16_t* gm = numbers_in(checks.gm);
  __ubuf__ int16_t* ub = ramp<int16_t>(0, 100);
  asc_set_atomic_add_int16();
  asc_copy_ub2gm_sync(gm, ub, 64);
  asc_set_atomic_none();
  asc_copy_ub2gm_sync(gm, ub, 32);
  CHECK_AFTER(asc_copy_gm2ub(ub, gm, 64), ub[1] + ub[17], 101 + 134);
  CHECK_AFTER(asc_copy_ub2ub(ub + 64, ub, 2, 1, 0, 1), ub[64 + 33], 134);
}

SCALAR_TEST(CScalars, CountAndSetBits) {
  CHECK(asc_popc(0b101100) + asc_zero_bits_cnt(1), 3 + 63);
  CHECK(asc_ffs(0b101100) + asc_ffz(0b100111), 2 + 3);
  CHECK(asc_clz(0xFFF) + asc_sflbits(int64_t{15} << 56), 52 + 3);
  CHECK(asc_set_nthbit(1, -62) + asc_clear_nthbit(6, 65), 5 + 4);
}

}  // namespace
}  // namespace shmsim::test
