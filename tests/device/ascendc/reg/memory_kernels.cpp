// Between UB and registers. The references are in memory_test.cpp, under the same names.
#include "tests/device/ascendc/reg/register_kernel.h"

namespace shmsim::test {

template <typename T, LoadDist... kDistributions>
__simd_callee__ void load_each(uint32_t& index) {
  RegTensor<T> values;
  ((Reg::LoadAlign<T, kDistributions>(values, at<T>(kBits)), keep(index++, values)), ...);
}

template <typename T, LoadDist kDistribution>
__simd_callee__ void load_pair(uint32_t& index) {
  RegTensor<T> even, odd;
  Reg::LoadAlign<T, kDistribution>(even, odd, at<T>(kBits));
  keep(index++, even);
  keep(index++, odd);
}

REGISTER_KERNEL(load_distributions) {
  using enum LoadDist;
  uint32_t index = 0;
  load_each<uint8_t, DIST_BRC_B8, DIST_US_B8, DIST_DS_B8, DIST_UNPACK_B8, DIST_UNPACK4_B8,
            DIST_BLK>(index);
  load_each<uint16_t, DIST_BRC_B16, DIST_US_B16, DIST_DS_B16, DIST_E2B_B16>(index);
  load_each<uint32_t, DIST_UNPACK_B32>(index);
  load_pair<uint8_t, DIST_DINTLV_B8>(index);
  load_pair<uint16_t, DIST_DINTLV_B16>(index);
}

// The first half of the lanes is active.
template <typename T, StoreDist... kDistributions>
__simd_callee__ void store_each(uint32_t& index) {
  (Reg::StoreAlign<T, kDistributions>(at<T>(kOut) + 256 / sizeof(T) * index++, loaded<T>(kBits),
                                      Reg::CreateMask<T, Reg::MaskPattern::H>()),
   ...);
}

REGISTER_KERNEL(store_distributions) {
  using enum StoreDist;
  uint32_t index = 0;
  store_each<uint8_t, DIST_NORM_B8, DIST_FIRST_ELEMENT_B8>(index);
  store_each<uint16_t, DIST_NORM_B16, DIST_FIRST_ELEMENT_B16, DIST_PACK_B16>(index);
  store_each<uint32_t, DIST_NORM_B32, DIST_FIRST_ELEMENT_B32, DIST_PACK4_B32>(index);
  store_each<uint64_t, DIST_PACK_B64>(index);
  Reg::StoreAlign<half, DIST_INTLV_B16>(at<half>(kOut + 2), loaded<half>(kHalves),
                                        loaded<half>(kMoreHalves), Reg::CreateMask<half>());
  Reg::StoreAlign<float, Reg::DataCopyMode::DATA_BLOCK_COPY>(
      at<float>(kOut + 3), loaded<float>(kFloats), 2,
      Reg::CreateMask<float, Reg::MaskPattern::H>());
  Reg::Store(at<float>(kOut + 4) + 3, loaded<float>(kFloats), 21);
}

__simd_vf__ void keep_positives() {
  const MaskReg all = Reg::CreateMask<float>();
  Reg::UnalignRegForStore pending;
  for (uint16_t turn = 0; turn < 3; ++turn) {
    RegTensor<float> values;
    MaskReg positive;
    Reg::LoadAlign(values, at<float>(kFloats) + 64 * turn);
    Reg::Compares<float, CMPMODE::GT>(positive, values, 0, all);
    Reg::Squeeze<float, Reg::GatherMaskMode::STORE_REG>(values, values, positive);
    Reg::StoreUnAlign(at<float>(kOut), values, pending);
  }
  Reg::StoreUnAlignPost(at<float>(kOut), pending);
}

IMAGE_KERNEL(squeezed_stores) {
  ClearSpr<SpecialPurposeReg::AR>();
  asc_vf_call<keep_positives>();
  ub<int64_t>(kOut + 1).SetValue(0, GetSpr<SpecialPurposeReg::AR>());
}

// [5, 1, 13] to [5, 7, 13], a row at a time.
REGISTER_KERNEL(broadcast_by_registers) {
  __ubuf__ half* into = at<half>(kOut);
  Reg::UnalignRegForStore pending;
  for (uint16_t row = 0; row < 5 * 7; ++row) {
    RegTensor<half> values;
    Reg::Load(values, at<half>(kHalves) + row / 7 * 13);
    Reg::StoreUnAlign(into, values, pending, 13);
  }
  Reg::StoreUnAlignPost(into, pending, 0);
}

REGISTER_KERNEL(unfinished_store) {
  __ubuf__ half* into = at<half>(kOut) + 3;
  Reg::UnalignRegForStore pending;
  Reg::StoreUnAlign(into, loaded<half>(kHalves), pending, 40);
}

REGISTER_KERNEL(blocks_masks_and_older_names) {
  constexpr auto kUpdate = Reg::PostLiteral::POST_MODE_UPDATE;
  const MaskReg all = Reg::CreateMask<uint8_t>();
  RegTensor<float> values;
  RegTensor<uint32_t> offsets;
  RegTensor<uint16_t> indices, widened;
  Reg::ShiftRights(offsets, loaded<uint32_t>(kOffsets), 5, all);
  Reg::ShiftLefts(offsets, offsets, 5, all);
  Reg::GatherB(values, at<float>(kFloats), offsets, all), keep(0, values);
  Reg::ShiftRights(indices, loaded<uint16_t>(kBits), 6, all);
  Reg::DataCopyGather(widened, at<uint8_t>(kBits), indices, all), keep(1, widened);

  __ubuf__ float* from = at<float>(kFloats) + 3;
  Reg::UnalignRegForLoad ahead;
  Reg::DataCopyUnAlignPre(ahead, from);
  for (uint32_t turn = 0; turn < 2; ++turn) {
    Reg::DataCopyUnAlign<float, kUpdate>(values, ahead, from, 64), keep(2 + turn, values);
  }
  Reg::DataCopy<uint8_t, StoreDist::DIST_INTLV_B8>(at<uint8_t>(kOut + 1), loaded<uint8_t>(kBits),
                                                   loaded<uint8_t>(kInts), all);

  __ubuf__ uint32_t* into = at<uint32_t>(kOut + 2);
  Reg::UnalignRegForStore pending;
  Reg::StoreUnAlign(into, Reg::CreateMask<uint32_t, Reg::MaskPattern::M3>(), pending);
  Reg::StoreUnAlignPost(into, pending, 0);
}

REGISTER_KERNEL(abandoned_store) {
  Reg::UnalignRegForStore pending;
  for (uint32_t slot = kOut; slot < kOut + 2; ++slot) {
    __ubuf__ half* into = at<half>(slot);
    Reg::StoreUnAlign(into, loaded<half>(kHalves), pending, 20);
  }
}

REGISTER_KERNEL(equal_indices) {
  RegTensor<uint32_t> indices;
  Reg::Duplicate(indices, 3);
  Reg::Scatter(at<float>(kOut), loaded<float>(kFloats), indices, Reg::CreateMask<float>());
}

IMAGE_KERNEL(uncleared_offset) { asc_vf_call<keep_positives>(); }

REGISTER_KERNEL(misaligned_load) {
  RegTensor<float> values;
  Reg::LoadAlign(values, at<float>(kFloats) + 1);
}

REGISTER_KERNEL(unprepared_load) {
  RegTensor<float> values;
  Reg::UnalignRegForLoad buffer;
  Reg::LoadUnAlign(values, buffer, at<float>(kFloats) + 1);
}

}  // namespace shmsim::test
