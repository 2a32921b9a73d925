// Kernels for dav-3510. Their references are in register_test.cpp, under the same names.
#include "tests/device/ascendc/vector/image_kernel.h"

namespace shmsim::test {

using namespace AscendC;
using Reg::LoadDist, Reg::MaskMergeMode, Reg::MaskReg, Reg::RegTensor, Reg::StoreDist;

template <typename T>
__aicore__ __ubuf__ T* at(uint32_t slot) {
  return reinterpret_cast<__ubuf__ T*>(ub<T>(slot).GetPhyAddr());
}

template <typename T>
__simd_callee__ RegTensor<T> loaded(uint32_t slot) {
  RegTensor<T> values;
  Reg::LoadAlign(values, at<T>(slot));
  return values;
}

// Results follow each other from the first slot for them.
template <typename T>
__simd_callee__ void keep(uint32_t index, const RegTensor<T>& values) {
  Reg::StoreAlign(at<T>(kOut) + index * GetVecLen() / sizeof(T), values, Reg::CreateMask<T>());
}

#define REGISTER_KERNEL(name)                            \
  __simd_vf__ void name##_function();                    \
  IMAGE_KERNEL(name) { asc_vf_call<name##_function>(); } \
  __simd_vf__ void name##_function()

REGISTER_KERNEL(masked_loop) {
  constexpr auto kUpdate = Reg::PostLiteral::POST_MODE_UPDATE;
  __ubuf__ float* from = at<float>(kFloats);
  __ubuf__ float* into = at<float>(kOut);
  uint32_t remaining = 150;
  for (uint16_t turn = 0; turn < 3; ++turn) {
    MaskReg mask = Reg::UpdateMask<float>(remaining);
    RegTensor<float> a, b;
    Reg::LoadAlign<float, kUpdate>(a, from, 64);
    Reg::LoadAlign(b, at<float>(kMoreFloats), Reg::CreateAddrReg<float>(turn, 64));
    Reg::Mul(a, a, b, mask);
    Reg::Adds(a, a, 1, mask);
    Reg::StoreAlign<float, kUpdate>(into, a, 64, mask);
  }
}

REGISTER_KERNEL(lanes_and_masks) {
  RegTensor<float> a = loaded<float>(kFloats), b = loaded<float>(kMoreFloats), out;
  MaskReg all = Reg::CreateMask<float>(), thirds = Reg::CreateMask<float, Reg::MaskPattern::M3>(),
          less;
  Reg::Sub(out, a, b, thirds);
  keep(0, out);
  out = a;
  Reg::Max<float, MaskMergeMode::MERGING>(out, a, b, thirds);
  keep(1, out);
  Reg::Compare<float, CMPMODE::LT>(less, a, b, all);
  Reg::Xor(less, less, thirds, all);
  Reg::Select(out, a, b, less);
  keep(2, out);
  Reg::Duplicate(out, a, all);
  keep(3, out);
  Reg::Reduce<ReduceType::SUM>(out, a, all);
  keep(4, out);
  Reg::ReduceDataBlock<ReduceType::MAX>(out, a, all);
  keep(5, out);
  Reg::Squeeze(out, a, thirds);
  keep(6, out);
  Reg::Interleave(a, b, a, b);
  keep(7, a);
  keep(8, b);
  RegTensor<uint16_t> counts;
  Reg::Duplicate(counts, 1);
  Reg::Histograms<uint8_t, uint16_t, Reg::HistogramsBinType::BIN1, Reg::HistogramsType::ACCUMULATE>(
      counts, loaded<uint8_t>(kBits), Reg::CreateMask<uint8_t>());
  keep(9, counts);
}

constexpr Reg::CastTrait kOddPlaces{Reg::RegLayout::ONE, Reg::SatMode::SAT, MaskMergeMode::ZEROING,
                                    RoundMode::CAST_RINT};

REGISTER_KERNEL(casts_and_distributions) {
  RegTensor<float> wide, other;
  RegTensor<half> narrow;
  MaskReg all = Reg::CreateMask<uint8_t>();
  Reg::Cast<float, half, kOddPlaces>(wide, loaded<half>(kHalves), all);
  keep(0, wide);
  Reg::Cast<half, float, kOddPlaces>(narrow, loaded<float>(kFloats), all);
  keep(1, narrow);
  Reg::LoadAlign<half, LoadDist::DIST_UNPACK_B16>(narrow, at<half>(kHalves));
  keep(2, narrow);
  Reg::LoadAlign<float, LoadDist::DIST_BRC_B32>(wide, at<float>(kFloats) + 5);
  keep(3, wide);
  Reg::LoadAlign<float, LoadDist::DIST_E2B_B32>(wide, at<float>(kFloats));
  keep(4, wide);
  Reg::LoadAlign<float, LoadDist::DIST_DINTLV_B32>(wide, other, at<float>(kFloats));
  Reg::StoreAlign<float, StoreDist::DIST_INTLV_B32>(at<float>(kOut + 1), other, wide, all);
  Reg::StoreAlign<half, StoreDist::DIST_PACK_B32>(at<half>(kOut + 2), loaded<half>(kHalves),
                                                  Reg::CreateMask<float, Reg::MaskPattern::H>());
  RegTensor<uint32_t> indices;
  Reg::ShiftRights(indices, loaded<uint32_t>(kOffsets), 2, all);
  Reg::Gather(wide, at<float>(kFloats), indices, all);
  Reg::Scatter(at<float>(kOut + 3), wide, indices, all);
  Reg::LoadAlign<float, Reg::DataCopyMode::DATA_BLOCK_COPY>(wide, at<float>(kFloats), 3, all);
  keep(5, wide);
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

IMAGE_KERNEL(broadcast_by_library) {
  const uint32_t wanted[] = {5, 7, 13}, given[] = {5, 1, 13};
  BroadcastTiling tiling;
  GetBroadcastTilingInfo<half>(3, wanted, given, false, tiling);
  Broadcast(ub<half>(kOut), ub<half>(kHalves), wanted, given, &tiling);
}

REGISTER_KERNEL(unfinished_store) {
  __ubuf__ half* into = at<half>(kOut) + 3;
  Reg::UnalignRegForStore pending;
  Reg::StoreUnAlign(into, loaded<half>(kHalves), pending, 40);
}

IMAGE_KERNEL(tensors_of_3510) {
  const auto a = ub<float>(kFloats), b = ub<float>(kMoreFloats);
  static constexpr BinaryConfig kScalarFirst{0};
  Subs(ub<float>(kOut), 2.0F, a, 100);
  Divs<BinaryDefaultType, true, kScalarFirst>(ub<float>(kOut + 1), b[3], a, 100);
  Interleave(ub<float>(kOut + 2), ub<float>(kOut + 2)[104], a, b, 104);
  Scatter(ub<float>(kOut + 3), a, ub<uint32_t>(kOffsets), 0, 100);
  Mul(ub<int64_t>(kOut + 4), ub<int64_t>(kBits), ub<int64_t>(kInts), 100);
  Cast(ub<fp8_e5m2_t>(kOut + 5), a, RoundMode::CAST_RINT, 100);
  Cast(ub<float>(kOut + 6), ub<fp8_e5m2_t>(kOut + 5), RoundMode::CAST_NONE, 100);
  static constexpr DivConfig kExact{DivAlgo::PRECISION_0ULP_FTZ_FALSE};
  const auto tiny = ub<float>(kOut + 7);
  Duplicate(tiny, 0x1p-125F, 8);
  Duplicate(tiny[8], 16.0F, 8);
  Div<float, kExact>(tiny[16], tiny, tiny[8], 8);
  Div(tiny[24], tiny, tiny[8], 8);
}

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
