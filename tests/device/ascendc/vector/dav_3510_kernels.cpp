// Calls on tensors that only dav-3510 has. The references are in dav_3510_test.cpp.
#include "tests/device/ascendc/vector/image_kernel.h"

namespace shmsim::test {

using namespace AscendC;

IMAGE_KERNEL(broadcast_by_library) {
  const uint32_t wanted[] = {5, 7, 13}, given[] = {5, 1, 13};
  BroadcastTiling tiling;
  GetBroadcastTilingInfo<half>(3, wanted, given, false, tiling);
  Broadcast(ub<half>(kOut), ub<half>(kHalves), wanted, given, &tiling);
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

IMAGE_KERNEL(more_tensors_of_3510) {
  const auto a = ub<float>(kFloats), b = ub<float>(kMoreFloats), out = ub<float>(kOut);
  const auto bits = ub<uint32_t>(kBits);
  Neg(out, a, 70);
  Prelu(out[72], a, b, 70);
  AbsSub(out[144], a, b, 70);
  Truncate<float, RoundMode::CAST_TRUNC>(out[216], a, 70);
  DeInterleave(out[288], out[360], a, 140);
  MulsCast(ub<half>(kOut + 1), a, 4.0F, 70);
  Mull(ub<int32_t>(kOut + 2), ub<int32_t>(kOut + 3), ub<int32_t>(kBits), ub<int32_t>(kInts), 70);
  Ands(ub<uint64_t>(kOut + 4), ub<uint64_t>(kBits), 0x1F'0000001F, 35);
  ShiftRight(ub<uint32_t>(kOut + 5), bits, ub<int32_t>(kOut + 4), 70);
}

IMAGE_KERNEL(yet_more_tensors_of_3510) {
  const auto a = ub<float>(kFloats), b = ub<float>(kMoreFloats), out = ub<float>(kOut);
  const auto ints = ub<int32_t>(kInts), whole = ub<int32_t>(kOut + 1);
  ExpSub(out, a, b, 70);
  FusedAbsSub(out[72], a, b, 70);
  Copy(out[144], a, 70);
  Duplicate(out[216], b[5], 70);
  Select(out[288], ub<uint8_t>(kBits), 9.0F, a, SELMODE::VSEL_TENSOR_SCALAR_MODE, 70);
  DeInterleave(out[360], out[400], a, b, 40);
  And(whole, ub<int32_t>(kBits), ints, 70);
  Div(whole[72], ub<int32_t>(kBits), ub<int32_t>(kOffsets)[8], 70);
  Ors(ub<uint16_t>(kOut + 2), ub<uint16_t>(kBits), 0x0FF0, 70);
  ShiftLeft(ub<uint32_t>(kOut + 3), ub<uint32_t>(kBits), ub<int32_t>(kOffsets), 70);
  Compares(ub<uint8_t>(kOut + 4), 100, ints, CMPMODE::LT, 128);
  ReduceSum(whole[144], ints, whole, 200);
  ReduceRepeat<ReduceType::SUM>(whole[152], ub<int16_t>(kBits), 128, 1, 1, 1, 8);
  BlockReduceMax(ub<float>(kOut + 5), a, 1, 8, 1, 1, 8);
  Abs(ub<int8_t>(kOut + 6), ub<int8_t>(kBits), 300);
  Min(ub<uint64_t>(kOut + 7), ub<uint64_t>(kBits), ub<uint64_t>(kInts), 70);
}

constexpr AscendQuantConfig kWithOffset = {true};
constexpr AscendQuantConfig kDownward = {true, 1, RoundMode::CAST_FLOOR};
constexpr AscendQuantConfig kInward = {true, 1, RoundMode::CAST_TRUNC};
constexpr AscendQuantConfig kByRows = {false, 0};
constexpr AscendDeQuantConfig kUndone = {false};

IMAGE_KERNEL(quantization_by_groups) {
  using enum AscendQuantPolicy;
  const auto a = ub<float>(kFloats), scales = ub<float>(kMoreFloats), offsets = scales[64];
  const auto halves = ub<half>(kHalves, 2);
  Muls(scales, scales, 0.0625F, 64);
  AscendQuant<int8_t, float, float, false, kWithOffset, PER_TOKEN>(ub<int8_t>(kOut), a, scales,
                                                                   offsets, {8, 64, 448});
  AscendQuant<int8_t, float, float, false, kDownward, PER_GROUP>(
      ub<int8_t>(kOut + 1), a, ub<uint8_t>(kOut + 8), scales, 0.5F, {5, 96, 480, 64});
  AscendQuant<int8_t, half, float, false, kByRows, PER_GROUP>(ub<int8_t>(kOut + 2), halves, scales,
                                                              offsets, {64, 32, 2048, 32});
  AscendDequant<float, int32_t, float, kUndone, PER_TOKEN>(ub<float>(kOut + 3), ub<int32_t>(kInts),
                                                           scales, offsets, {8, 64, 512});
  AscendDequant<half, int32_t, float, kUndone, PER_GROUP>(ub<half>(kOut + 4), ub<int32_t>(kInts),
                                                          scales, offsets, {8, 64, 512, 32});

  Muls(scales, scales, 0.0625F, 8);
  AscendQuant<fp4x2_e2m1_t, half, float, false, kInward, PER_GROUP>(
      ub<fp4x2_e2m1_t>(kOut + 5), halves, scales, offsets, {4, 64, 256, 32});

  const auto ones = ub<float>(kOut + 6);
  Duplicate(ones, 1.0F, 32);
  AscendQuant<hifloat8_t, float, float, false, kWithOffset, PER_TOKEN>(
      ub<hifloat8_t>(kOut + 7), ones, ones, 0.0625F, {1, 32, 32});
}

IMAGE_KERNEL(equal_offsets) {
  Duplicate(ub<uint32_t>(kOffsets), 4, 8);
  Scatter(ub<float>(kOut), ub<float>(kFloats), ub<uint32_t>(kOffsets), 0, 8);
}

IMAGE_KERNEL(padded_broadcast) {
  const uint32_t wanted[] = {4, 3}, given[] = {1, 3};
  BroadcastTiling tiling;
  GetBroadcastTilingInfo<half>(2, wanted, given, true, tiling);
  Broadcast(ub<half>(kOut), ub<half>(kHalves), wanted, given, &tiling);
}

}  // namespace shmsim::test
