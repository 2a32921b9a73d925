// The C API's registers, which dav-3510 has.
#include "tests/device/ascendc/c_api/buffer.h"

namespace shmsim::test {
namespace {

template <typename T>
__simd_callee__ T lane(const AscendC::Reg::RegTensor<T>& lanes, uint32_t index) {
  return reinterpret_cast<const T*>(lanes.words)[index];
}

#define CHECK_LANE(call, lanes, index, expected) \
  call;                                          \
  CHECK(lane(lanes, index), expected)

SCALAR_TEST(CRegisters, ComputeUnderAMask) {
  uint32_t count = 70;
  const vector_bool all = asc_update_mask_b32(count);
  const vector_bool few = asc_update_mask_b32(count);
  vector_float a;
  vector_float b;
  vector_float out;
  asc_arange(a, -3);
  asc_arange_descend(b, -58);
  CHECK_LANE(asc_add(out, a, b, few), out, 5, 2);
  CHECK(lane(out, 6), 0);
  CHECK_LANE(asc_sub(out, a, b, all), out, 1, -6);
  CHECK_LANE(asc_mul(out, a, b, all), out, 1, -8);
  CHECK_LANE(asc_div(out, a, b, all), out, 1, -0.5);
  CHECK_LANE(asc_max(out, a, b, all), out, 1, 4);
  CHECK_LANE(asc_min(out, a, b, all), out, 1, -2);
  CHECK_LANE(asc_madd(out, a, b, all), out, 1, 8);
  CHECK_LANE(asc_axpy(out, a, 3, all), out, 1, 2);
  CHECK_LANE(asc_abs_sub(out, a, b, all), out, 1, 6);
  CHECK_LANE(asc_prelu(out, a, b, all), out, 1, -8);
  CHECK_LANE(asc_neg(out, a, all), out, 1, 2);
  CHECK_LANE(asc_relu(out, a, all), out, 1, 0);
  CHECK_LANE(asc_sqrt(out, b, all), out, 1, 2);
  CHECK_LANE(asc_exp_sub(out, a, b, all), out, 4, 1);
  CHECK_LANE(asc_min_scalar(out, a, 7, all), out, 20, 7);
  CHECK_LANE(asc_copy(out, b, few), out, 20, 7);
  CHECK_LANE(asc_duplicate(out, b, all), out, 20, 5);
  CHECK_LANE(asc_and(out, a, b, all), out, 1, 2);
  vector_bool less;
  asc_lt(less, a, b, all);
  CHECK_LANE(asc_select(out, a, b, less), out, 6, -1);
  CHECK_LANE(asc_reduce_sum(out, a, less), out, 0, -6);
  CHECK_LANE(asc_reduce_max_datablock(out, a, all), out, 1, 12);
  CHECK_LANE(asc_squeeze(out, a, asc_create_mask_b32(PAT_M3)), out, 2, 3);

  vector_uint32_t bits = static_cast<vector_uint32_t>(b);
  CHECK_LANE(asc_shiftright_scalar(bits, bits, 23, all), bits, 1, 129);
  vector_uint32_t most;
  asc_duplicate_scalar(most, ~0U);
  vector_bool carry;
  CHECK_LANE(asc_add(carry, bits, bits, most, all), bits, 1, 128);
  CHECK_LANE(asc_addc(carry, bits, bits, bits, carry, all), bits, 1, 257);
}

SCALAR_TEST(CRegisters, ConvertAsTheirNamesSay) {
  const vector_bool all = asc_create_mask_b8(PAT_ALL);
  vector_float values;
  asc_arange(values, -2.5);
  vector_int16_t shorts;
  CHECK_LANE(asc_float2int16_rn(shorts, values, all), shorts, 0, -2);
  CHECK_LANE(asc_float2int16_rna_v2(shorts, values, all), shorts, 1, -3);
  CHECK_LANE(asc_float2int16_ru(shorts, values, all), shorts, 10, 3);
  CHECK_LANE(asc_float2int16_rd(shorts, values, all), shorts, 2, -2);
  CHECK_LANE(asc_float2int16_rz(shorts, values, all), shorts, 2, -1);
  CHECK_LANE(asc_ceil(values, values, all), values, 0, -2);

  vector_int32_t whole;
  vector_uint8_t bytes;
  asc_arange(whole, 300);
  asc_set_ctrl(asc_get_ctrl() & ~(uint64_t{1} << 60));
  CHECK_LANE(asc_int322uint8_sat_v3(bytes, whole, all), bytes, 6, 255);
  CHECK_LANE(asc_int322uint8_v4(bytes, whole, all), bytes, 7, 301 - 256);
  vector_uint32_t wide;
  CHECK_LANE(asc_uint82uint32_v4(wide, bytes, all), wide, 1, 45);
}

SCALAR_TEST(CRegisters, LoadInEachDistribution) {
  __ubuf__ int16_t* from = ramp<int16_t>(0, 0);
  vector_int16_t lanes;
  vector_int16_t odd;
  CHECK_LANE(asc_loadalign(lanes, from, 16), lanes, 3, 19);
  CHECK_LANE(asc_loadalign_brc_elem(lanes, from + 5), lanes, 90, 5);
  CHECK_LANE(asc_loadalign_brc_datablock(lanes, from), lanes, 35, 3);
  CHECK_LANE(asc_loadalign_brc_elem2datablock(lanes, from), lanes, 35, 2);
  CHECK_LANE(asc_loadalign_upsample(lanes, from), lanes, 35, 17);
  CHECK_LANE(asc_loadalign_downsample(lanes, from), lanes, 35, 70);
  CHECK_LANE(asc_loadalign_unpack(lanes, from), lanes, 34, 17);
  CHECK_LANE(asc_loadalign_deintlv(lanes, odd, from), odd, 35, 71);
  CHECK_LANE(asc_load(lanes, from + 3), lanes, 127, 130);
  const vector_bool all = asc_create_mask_b16(PAT_ALL);
  CHECK_LANE(asc_loadalign(lanes, from, 2, 1, all), lanes, 17, 49);
  CHECK_LANE(asc_loadalign_postupdate(lanes, from, 2, 1, all), lanes, 17, 33);
  CHECK_LANE(asc_loadalign_postupdate(lanes, from, 32), lanes, 0, 16);
  CHECK(*from, 48);
  CHECK_LANE(asc_gather(odd, from, static_cast<vector_uint16_t>(lanes), all), odd, 2, 48 + 18);
}

SCALAR_TEST(CRegisters, StoreInEachDistribution) {
  const vector_bool all = asc_create_mask_b8(PAT_ALL);
  vector_int32_t lanes;
  vector_int32_t odd;
  asc_arange(lanes, 0);
  asc_arange(odd, 100);
  __ubuf__ int32_t* to = ramp<int32_t>(0, -1, 0);
  CHECK_AFTER(asc_storealign(to, lanes, 8, asc_create_mask_b32(PAT_VL3)), to[10] + to[11], 1);
  CHECK_AFTER(asc_storealign_pack(to, lanes, all), slot<int16_t>(0)[9], 9);
  CHECK_AFTER(asc_storealign_pack_quarter(to, odd, all), slot<int8_t>(0)[9], 109);
  CHECK_AFTER(asc_storealign_1st(to, odd, 3), to[3], 100);
  CHECK_AFTER(asc_storealign_intlv(to, lanes, odd), to[5], 102);
  CHECK_AFTER(asc_store(to + 201, odd, 2), to[202] + to[203], 100);
  CHECK_AFTER(asc_storealign(slot<uint8_t>(1), asc_create_mask_b32(PAT_VL1), 32),
              slot<uint8_t>(1)[32], 1);
  vector_store_unalign rest;
  __ubuf__ int32_t* next = to;
  asc_storeunalign_postupdate(next, rest, odd, 3);
  asc_storeunalign_postupdate(next, rest, lanes, 7);
  CHECK_AFTER(asc_storeunalign_post(next, rest, 0), to[9], 6);
}

__simd_vf__ void transpose_rows(__ubuf__ float* to, __ubuf__ float* from, uint16_t rows,
                                uint16_t columns) {
  vector_float lanes;
  for (uint16_t row = 0; row < rows; ++row) {
    for (uint16_t column = 0; column < columns; ++column) {
      asc_loadalign(lanes, from, asc_update_addr_reg_b32(64, 64 * columns));
      asc_storealign(to, lanes, asc_update_addr_reg_b32(64 * rows, 64),
                     asc_create_mask_b32(PAT_ALL));
    }
  }
}

SCALAR_TEST(CRegisters, AnAddressRegisterFollowsItsLoops) {
  __ubuf__ float* from = ramp<float>(0, 0);
  __ubuf__ float* to = slot<float>(1);
  CHECK_AFTER(asc_vf_call<transpose_rows>(to, from, 2, 3), to[64], 3 * 64);
  CHECK(to[4 * 64 + 1], 2 * 64 + 1);
  CHECK(to[5 * 64 + 1], 5 * 64 + 1);
}

}  // namespace
}  // namespace shmsim::test
