// The C API's vector instructions on UB, which dav-2201 has.
#include "tests/device/ascendc/c_api/buffer.h"

namespace shmsim::test {
namespace {

SCALAR_TEST(CVectors, ComputeOnACount) {
  __ubuf__ float* a = ramp<float>(0, -3);
  __ubuf__ float* b = ramp<float>(1, 2, 2);
  __ubuf__ float* out = ramp<float>(2, 7, 0);
  CHECK_AFTER(asc_add(out, a, b, 70), out[69], 66 + 140);
  CHECK(out[70], 7);
  CHECK_AFTER(asc_sub(out, a, b, 8), out[1], -6);
  CHECK_AFTER(asc_mul(out, a, b, 8), out[1], -8);
  CHECK_AFTER(asc_div(out, a, b, 8), out[1], -0.5);
  CHECK_AFTER(asc_max(out, a, b, 8), out[1], 4);
  CHECK_AFTER(asc_min(out, a, b, 8), out[1], -2);
  CHECK_AFTER(asc_fma(out, a, b, 8), out[1], -2 * 4 - 2);
  CHECK_AFTER(asc_mul_add(out, a, b, 8), out[1], -2 * -10 + 4);
  CHECK_AFTER(asc_axpy(out, a, 3, 8), out[1], -6 + 24);
  CHECK_AFTER(asc_mul_add_relu(out, a, b, 8), out[1], 0);
  CHECK_AFTER(asc_add_relu(out, a, b, 8), out[0] + out[1], 2);
  CHECK_AFTER(asc_sub_relu(out, b, a, 8), out[1], 6);
  CHECK_AFTER(asc_abs(out, a, 8), out[0], 3);
  CHECK_AFTER(asc_relu(out, a, 8), out[0] + out[5], 2);
  CHECK_AFTER(asc_exp(out, a, 8), out[3], 1);
  CHECK_AFTER(asc_log(out, a, 8), out[4], 0);
  CHECK_AFTER(asc_sqrt(out, b, 8), out[7], 4);
  CHECK_AFTER(asc_rsqrt(out, b, 8), out[7], 0.25);
  CHECK_AFTER(asc_rcp(out, b, 8), out[3], 0.125);
  CHECK_AFTER(asc_add_scalar(out, a, 5, 8), out[1], 3);
  CHECK_AFTER(asc_sub_scalar(out, a, 5, 8), out[1], -7);
  CHECK_AFTER(asc_mul_scalar(out, a, 5, 8), out[1], -10);
  CHECK_AFTER(asc_max_scalar(out, a, 5, 8), out[1], 5);
  CHECK_AFTER(asc_min_scalar(out, b, 3, 8), out[1], 3);
  CHECK_AFTER(asc_leakyrelu(out, a, 0.5, 8), out[1] + out[7], 3);
  asc_duplicate_sync(out, 9, 3);
  CHECK(out[2] + out[3], 9);
}

SCALAR_TEST(CVectors, RepeatWithStridesUnderTheMask) {
  __ubuf__ int16_t* a = ramp<int16_t>(0, 0);
  __ubuf__ int16_t* out = ramp<int16_t>(1, -1, 0);
  asc_set_vector_mask(0, 1U << 17);
  // Lane 17 is the second element of the second block.
  CHECK_AFTER(asc_add(out, a, a, 2, 2, 3, 4, 5, 6, 7), out[7 * 16 + 1], 9 * 16 + 11 * 16 + 2);
  CHECK(out[7 * 16], -1);
  CHECK_AFTER(asc_shiftleft(out, a, 2, 2, 2, 3, 5, 6), out[7 * 16 + 1], (9 * 16 + 1) * 4);
  CHECK_AFTER(asc_not(out, a, 2, 2, 3, 5, 6), out[7 * 16 + 1], ~(9 * 16 + 1));
  CHECK_AFTER(asc_copy(out, a, 2, 2, 3, 5, 6), out[7 * 16 + 1], 9 * 16 + 1);
  CHECK_AFTER(asc_duplicate(out, 4, 2, 2, 5), out[7 * 16 + 1], 4);
  asc_set_ctrl(asc_get_ctrl() | uint64_t{1} << 56);
  asc_set_vector_mask(0, 130);
  CHECK_AFTER(asc_shiftright_round(out, a, 1, 0, 1, 1, 8, 8), out[129], 65);
  CHECK(out[130], -1);
  asc_set_mask_norm();
  CHECK(asc_get_ctrl() >> 56 & 1, 0);
}

SCALAR_TEST(CVectors, ConvertAsTheirNamesSay) {
  __ubuf__ float* values = ramp<float>(0, -2.5, 5);
  __ubuf__ int32_t* whole = slot<int32_t>(1);
  CHECK_AFTER(asc_float2int32_rn(whole, values, 2), 10 * whole[0] + whole[1], -18);
  CHECK_AFTER(asc_float2int32_rna(whole, values, 2), 10 * whole[0] + whole[1], -27);
  CHECK_AFTER(asc_float2int32_rd(whole, values, 2), 10 * whole[0] + whole[1], -28);
  CHECK_AFTER(asc_float2int32_ru(whole, values, 2), 10 * whole[0] + whole[1], -17);
  CHECK_AFTER(asc_float2int32_rz(whole, values, 2), 10 * whole[0] + whole[1], -18);
  __ubuf__ half* halves = slot<half>(2);
  CHECK_AFTER(asc_float2half(halves, values, 2, 1, 1, 4, 8), halves[65], 322.5);
  __ubuf__ int8_t* bytes = slot<int8_t>(3);
  CHECK_AFTER(asc_mul_cast_half2int8(bytes, halves, halves, 4), bytes[2] + bytes[3], 56 + 127);
  asc_set_deq_scale(half(0.5));
  CHECK_AFTER(asc_deq_int322half(halves, whole, 2), halves[0], -1);
  __ubuf__ int16_t* shorts = ramp<int16_t>(4, 0);
  asc_set_deq_scale(2, -1, true);
  CHECK_AFTER(asc_deq_int162b8_h(bytes, shorts, 32), bytes[48 + 3], 2 * 19 - 1);
}

SCALAR_TEST(CVectors, CompareAndChoose) {
  __ubuf__ float* up = ramp<float>(0, 0);
  __ubuf__ float* down = ramp<float>(1, 4, -1);
  __ubuf__ uint8_t* bits = slot<uint8_t>(2);
  __ubuf__ float* out = slot<float>(3);
  CHECK_AFTER(asc_le(bits, up, down, 1, 1, 1, 1, 8, 8, 8), bits[0], 0b111);
  CHECK_AFTER(asc_gt_scalar(bits, up, 66, 2, 1, 1, 8, 8), bits[8], 0b1111'1000);
  asc_eq_sync(up, down, 1, 1, 1, 1, 8, 8, 8);
  CHECK_AFTER(asc_get_cmp_mask(bits), bits[0], 0b100);
  bits[0] = 0b1001;
  asc_sync();
  asc_set_cmp_mask(bits);
  CHECK_AFTER(asc_select(out, up, down, 8), 10 * out[1] + out[3], 33);
  __ubuf__ uint32_t* words = ramp<uint32_t>(4, 100);
  __ubuf__ uint32_t* kept = slot<uint32_t>(5);
  CHECK_AFTER(asc_reduce(kept, words, slot<uint32_t>(2), 8), kept[1], 103);
  CHECK(asc_get_rsvd_count(), 2);
  CHECK_AFTER(asc_reduce(kept, words, words, 2, 1, 2, 8, 0), kept[33], 167);
}

SCALAR_TEST(CVectors, Reduce) {
  __ubuf__ float* up = ramp<float>(0, 1);
  __ubuf__ float* out = slot<float>(1);
  __ubuf__ uint32_t* indices = slot<uint32_t>(1);
  CHECK_AFTER(asc_pair_reduce_sum(out, up, 128), out[33], 67 + 68);
  CHECK_AFTER(asc_datablock_reduce_sum(out, up, 128), out[9], 4 * (73 + 80));
  CHECK_AFTER(asc_datablock_reduce_min(out, up, 2, 2, 1, 8), out[17], 73);
  CHECK_AFTER(asc_repeat_reduce_sum(out, up, 66), out[1], 65 + 66);
  CHECK_AFTER(asc_repeat_reduce_max_value_index(out, up, 70), out[2] + indices[3], 70 + 5);
  CHECK_AFTER(asc_repeat_reduce_max_index_value(out, up, 70), indices[2] + out[3], 5 + 70);
  CHECK_AFTER(asc_repeat_reduce_min_only_value(out, up, 2, 3, 1, 8), out[3], 65);
  CHECK_AFTER(asc_repeat_reduce_max_only_index(out, up, 70), indices[1], 5);
  float value = 0;
  uint32_t index = 0;
  asc_get_reduce_max_cnt(value, index);
  CHECK(value + index, 70 + 69);
}

SCALAR_TEST(CVectors, RearrangeAndSort) {
  __ubuf__ uint16_t* words = ramp<uint16_t>(0, 0);
  __ubuf__ uint16_t* out = slot<uint16_t>(1);
  __ubuf__ uint32_t* offsets = ramp<uint32_t>(2, 0, 64);
  CHECK_AFTER(asc_brcb(out, words, 2, 16, 2), out[18 * 16 + 5], 9);
  CHECK_AFTER(asc_gather(out, words, offsets, 8), out[3], 96);
  CHECK_AFTER(asc_gather_datablock(out, words, offsets, 16, 2, 2), out[18 * 16 + 1], 9 * 32 + 1);
  CHECK_AFTER(asc_transpose(out, words), out[2 * 16 + 3], 3 * 16 + 2);

  __ubuf__ uint16_t* blocks[32];
  for (int64_t block = 0; block < 16; ++block) {
    blocks[block] = out + 16 * block;
    blocks[16 + block] = words + 32 * block;
  }
  for (const ub_addr8_t each : {VA0, VA1, VA2, VA3}) {
    asc_set_va_reg(each, blocks + std::ptrdiff_t{8} * each);
  }
  CHECK_AFTER(asc_transto5hd_b16(VA0, VA2, 1, 0, 0), out[9 * 16 + 11], 11 * 32 + 9);

  __ubuf__ float* sorted = slot<float>(4);
  __ubuf__ float* merged = slot<float>(5);
  __ubuf__ float* scores = ramp<float>(3, 0);
  CHECK_AFTER(asc_bitsort(sorted, scores, offsets, 2), sorted[64], 63);
  __ubuf__ float* lists[] = {sorted, sorted + 64, sorted, sorted};
  CHECK_AFTER(asc_mrgsort4(merged, lists, 1, 32, 3, 0, 0, false, 3), merged[6], 31);
}

}  // namespace
}  // namespace shmsim::test
