// Kernels for dav-2201. Their references are in tensor_test.cpp, under the same names.
#include "tests/device/ascendc/vector/image_kernel.h"

namespace shmsim::test {

using namespace AscendC;

IMAGE_KERNEL(float_arithmetic) {
  const auto a = ub<float>(kFloats), b = ub<float>(kMoreFloats), out = ub<float>(kOut, 4);
  Add(out, a, b, 131);
  Sub(out[136], a, b, 77);
  Mul(out[216], a, b, 77);
  Div(out[296], a, b, 77);
  Max(out[376], a, b, 77);
  Mins(out[456], a, 3.0F, 77);
  Abs(out[536], a, 77);
  Sqrt(out[616], out[536], 77);
  LeakyRelu(out[696], a, 0.25F, 77);
  SubRelu(out[776], a, b, 77);
  Muls(out[856], a, 1.5F, 500);
  Axpy(b, a, 3.0F, 77);
}

IMAGE_KERNEL(half_arithmetic) {
  const auto a = ub<half>(kHalves), b = ub<half>(kMoreHalves);
  Add(ub<half>(kOut), a, b, 999);
  ub<half>(kOut + 1) = a * b;
  Div(ub<half>(kOut + 2), a, b, 999);
  Muls(ub<half>(kOut + 3), a, half(2000), 999);
  SetSaturationFlag<SaturationMode::FLOAT>(true);
  Muls(ub<half>(kOut + 4), a, half(2000), 999);
  FusedMulAdd(b, a, a, 999);
}

IMAGE_KERNEL(integer_arithmetic) {
  const auto bits = ub<int16_t>(kBits);
  Mul(ub<int16_t>(kOut), bits, bits[16], 300);
  Adds(ub<int32_t>(kOut + 1), ub<int32_t>(kInts), -7, 300);
  ShiftRight(ub<int16_t>(kOut + 2), bits, int16_t{3}, 128, 2, {}, true);
  ShiftLeft(ub<uint32_t>(kOut + 3), ub<uint32_t>(kBits), 5U, 300);
  And(ub<int16_t>(kOut + 4), bits, bits[16], 300);
  Not(ub<int16_t>(kOut + 5), bits, 300);
  CreateVecIndex(ub<int32_t>(kOut + 6), -5, 300);
}

IMAGE_KERNEL(masks_and_strides) {
  const auto a = ub<float>(kFloats), b = ub<float>(kMoreFloats);
  Add(ub<float>(kOut), a, b, 21, 3, {2, 1, 0, 16, 8, 1});
  uint64_t every_third[] = {0x9249249249249249, 0x4924924924924924};
  Duplicate(ub<half>(kOut + 1), half(7), every_third, 2, 1, 9);
  SetMaskCount();
  SetVectorMask<float, MaskMode::COUNTER>(150);
  Adds<float, false>(ub<float>(kOut + 2), a, 1.0F, MASK_PLACEHOLDER, 1, {1, 1, 10, 8});
  Abs(ub<float>(kOut + 3), a, 5);  // Ends counter mode, with a full mask.
  Copy<float, false>(ub<float>(kOut + 4), a, MASK_PLACEHOLDER, 2, {1, 0, 8, 1});
  Max(b, b[64], b, 64, 7, {1, 1, 1, 0, 8, 0});
}

IMAGE_KERNEL(casts) {
  const auto a = ub<float>(kFloats);
  Cast(ub<half>(kOut), a, RoundMode::CAST_NONE, 333);
  Cast(ub<int32_t>(kOut + 1), a, RoundMode::CAST_FLOOR, 333);
  Cast(ub<bfloat16_t>(kOut + 2), a, RoundMode::CAST_TRUNC, 333);
  Cast(ub<float>(kOut + 3), ub<half>(kHalves), RoundMode::CAST_NONE, 40, 2, {1, 1, 8, 4});
  Cast(ub<int4b_t>(kOut + 4), ub<half>(kHalves), RoundMode::CAST_CEIL, 334);
  Cast(ub<float>(kOut + 5), a, RoundMode::CAST_ROUND, 333);
  SetDeqScale(half(0.5));
  Cast(ub<half>(kInts), ub<int32_t>(kInts), RoundMode::CAST_NONE, 333);
}

IMAGE_KERNEL(quantization) {
  AscendQuant(ub<int8_t>(kOut), ub<half>(kHalves), 3.0F, 1.0F, 500);
  AscendQuant(ub<int8_t>(kOut + 1), ub<half>(kHalves), ub<uint8_t>(kScratch), ub<half>(kMoreHalves),
              half(0), 32, 128);
  AscendDequant(ub<half>(kOut + 2), ub<int32_t>(kInts), ub<float>(kFloats), {3, 8, 6});
  SetDeqScale(0.001953125F, 3, true);
  CastDequant<int8_t, int16_t, false, true>(ub<int8_t>(kOut + 3), ub<int16_t>(kBits), 200);
}

IMAGE_KERNEL(compare_and_select) {
  const auto a = ub<float>(kFloats), b = ub<float>(kMoreFloats);
  const auto bits = ub<uint8_t>(kBits);
  Compare(ub<uint8_t>(kOut), a, b, CMPMODE::LT, 192);
  CompareScalar(ub<uint8_t>(kOut + 1), ub<half>(kHalves), half(10), CMPMODE::GE, 256);
  Select(ub<float>(kOut + 2), bits, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 150);
  Select(ub<float>(kOut + 3), bits, a, b, SELMODE::VSEL_CMPMASK_SPR, 150);
  Select(ub<float>(kOut + 4), bits, a, 9.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 150);
  Compare(a, b, CMPMODE::GT, 64, {});
  Select<float, SELMODE::VSEL_CMPMASK_SPR>(ub<float>(kOut + 5), a, b, 1, {});
}

IMAGE_KERNEL(reductions) {
  const auto a = ub<float>(kFloats), scratch = ub<float>(kScratch);
  WholeReduceSum(ub<half>(kOut), ub<half>(kHalves), 100, 3, 2, 1, 8);
  WholeReduceMax(ub<float>(kOut + 1), a, 50, 4, 1, 1, 8);
  BlockReduceMin(ub<float>(kOut + 2), a, 2, 20, 1, 1, 8);
  PairReduceSum(ub<float>(kOut + 3), a, 2, 64, 1, 1, 8);
  ReduceMin(ub<float>(kOut + 4), a, scratch, 500, true);
  ReduceSum(ub<float>(kOut + 5), a, scratch, 200);
  ub<float>(kOut + 5).SetValue(8, GetAccVal<float>());
  ReduceSum(ub<float>(kOut + 5)[16], a, scratch, 1, 7, 1);
  Sum(ub<float>(kOut + 6), a, {3, 104, 100});
}

IMAGE_KERNEL(rearrangements) {
  const auto a = ub<float>(kFloats);
  Brcb(ub<float>(kOut), a, 2, {2, 16});
  Transpose(ub<half>(kMoreHalves), ub<half>(kMoreHalves));
  Transpose(ub<float>(kOut + 1), a, ub<uint8_t>(kScratch),
            {2, 3, 2, 4, TransposeType::TRANSPOSE_NCHW2NHWC});
  const uint32_t wanted[] = {5, 11}, given[] = {5, 1};
  Broadcast<float, 2, 1>(ub<float>(kOut + 2), a, wanted, given);
  Gather(ub<float>(kOut + 3), a, ub<uint32_t>(kOffsets), 0, 100);
  uint64_t kept = 0;
  GatherMask(ub<float>(kOut + 4), a, ub<uint32_t>(kBits), true, 150, {1, 1, 0, 0}, kept);
  GatherMask(ub<float>(kOut + 4)[256], a, 2, false, 0, {1, 2, 8, 0}, kept);
  ub<uint64_t>(kOut + 5).SetValue(0, kept);
  uint64_t into[16], from[16];
  for (int block = 0; block < 16; ++block) {
    into[block] = ub<float>(kOut + 6).GetPhyAddr(8 * block);
    from[block] = a.GetPhyAddr(16 * block);
  }
  TransDataTo5HD<float>(into, from, {false, false, 2, 16, 1});
}

IMAGE_KERNEL(sorting) {
  const auto runs = ub<float>(kOut);
  Sort32(runs, ub<float>(kFloats), ub<uint32_t>(kOffsets), 3);
  const uint16_t lengths[] = {32, 32, 32, 0};
  MrgSort(ub<float>(kOut + 1), {runs, runs[64], runs[128], runs}, {lengths, false, 7, 1});
}

// Whole numbers, so that many are equal.
IMAGE_KERNEL(sorting_with_ties) {
  const auto indices = ub<uint32_t>(kOffsets);
  Cast(ub<float>(kOut), ub<float>(kFloats), RoundMode::CAST_FLOOR, 160);
  Cast(ub<half>(kOut + 1), ub<float>(kOut), RoundMode::CAST_NONE, 160);
  LocalTensor<half> scores, scratch = ub<half>(kScratch);
  Concat(scores, ub<half>(kOut + 1), scratch, 10);
  Sort<half, true>(ub<half>(kOut + 2), scores, indices, scratch, 5);
  Extract(ub<half>(kOut + 3), ub<uint32_t>(kOut + 4), ub<half>(kOut + 2), 5);

  const auto runs = ub<float>(kOut + 5);
  Sort<float, false>(runs, ub<float>(kOut), indices, ub<float>(kScratch), 2);
  const uint16_t lengths[] = {32, 3, 0, 0};
  uint32_t taken[4];
  MrgSort<float, true>(ub<float>(kOut + 6), {runs, runs[GetSortOffset<float>(32)], runs, runs},
                       lengths, taken, 3, 1);
  ub<uint32_t>(kOut + 7).SetValue(0, taken[0]);
  ub<uint32_t>(kOut + 7).SetValue(1, taken[1]);
}

IMAGE_KERNEL(slow_and_fused_arithmetic) {
  const auto a = ub<float>(kFloats), b = ub<float>(kMoreFloats), out = ub<float>(kOut, 2);
  Exp(out, a, 70);
  Ln(out[72], out, 70);
  Rsqrt(out[144], out, 70);
  Reciprocal(out[216], a, 70);
  Relu(out[288], a, 70);
  Min(out[360], a, b, 70);
  Maxs(out[432], a, 3.0F, 70);
  AddRelu(out[504], a, b, 70);
  AddReluCast(ub<half>(kOut + 2), a, b, 70);
  MulCast(ub<int8_t>(kOut + 3), ub<half>(kHalves), ub<half>(kMoreHalves), 70);
  SetDeqScale(half(0.25));
  AddDeqRelu(ub<half>(kOut + 4), ub<int32_t>(kInts), ub<int32_t>(kInts)[72], 70);
  Or(ub<int16_t>(kOut + 5), ub<int16_t>(kBits), ub<int16_t>(kBits)[16], 70);
  MulAddDst(b[72], a, b, 70);
  MulAddRelu(b[144], a, b, 70);
}

IMAGE_KERNEL(reductions_in_other_forms) {
  const auto a = ub<float>(kFloats);
  BlockReduceSum(ub<float>(kOut), a, 3, 64, 1, 1, 8);
  WholeReduceMin(ub<float>(kOut + 1), a, 64, 3, 1, 1, 8, ReduceOrder::ORDER_INDEX_VALUE);
  RepeatReduceSum(ub<float>(kOut + 2), a, 3, 40, 0, 1, 2, 8);
  ReduceMax(ub<float>(kOut + 3), a, ub<float>(kScratch), 300);
  float highest = 0;
  GetReduceMaxMinCount(highest);
  ub<float>(kOut + 3).SetValue(8, highest);
}

IMAGE_KERNEL(tables_and_the_comparison_register) {
  const auto a = ub<float>(kFloats), b = ub<float>(kMoreFloats);
  const auto offsets = ub<uint32_t>(kOut);
  for (uint32_t block = 0; block < 16; ++block) {
    offsets.SetValue(block, block * 7 % 16 * 32);
  }
  Gatherb(ub<uint32_t>(kOut + 1), ub<uint32_t>(kBits), offsets, 2, {1, 8});

  SetCmpMask(ub<uint8_t>(kBits));
  Select<float, SELMODE::VSEL_CMPMASK_SPR>(ub<float>(kOut + 2), a, b, 1, {});
  Compare(ub<half>(kHalves), ub<half>(kMoreHalves), CMPMODE::LE, 128, {});
  GetCmpMask(ub<uint8_t>(kOut + 3));

  VdeqInfo lanes;
  for (int lane = 0; lane < 16; ++lane) {
    lanes.vdeqScale[lane] = (lane + 1) * 0x1p-12F;
    lanes.vdeqOffset[lane] = lane - 8;
    lanes.vdeqSignMode[lane] = true;
  }
  SetDeqScale(ub<uint64_t>(kOut + 4), lanes);
  CastDeq<int8_t, int16_t, true, false>(ub<int8_t>(kOut + 5), ub<int16_t>(kBits), 128);
}

IMAGE_KERNEL(counts_of_their_own) {
  const auto a = ub<float>(kFloats);
  And(ub<int32_t>(kOut), ub<int32_t>(kBits), ub<int32_t>(kInts), 150);
  Or(ub<uint32_t>(kOut + 1), ub<uint32_t>(kBits), ub<uint32_t>(kOffsets), 150);
  ub<int32_t>(kOut + 2) = ub<int32_t>(kBits) & ub<int32_t>(kInts);
  set_mask_count();
  set_vector_mask(0, 70);
  Copy<float, false>(ub<float>(kOut + 3), a, MASK_PLACEHOLDER, 3, {1, 2, 10, 1});
  SetMaskNorm();
  AscendCUtils::SetMask<float>(5);
  Adds<float, false>(ub<float>(kOut + 4), a, 1.0F, MASK_PLACEHOLDER, 2, {});
  ResetMask();
  Adds<float, false>(ub<float>(kOut + 5), a, 1.0F, MASK_PLACEHOLDER, 1, {});
}

IMAGE_KERNEL(operators) {
  const auto a = ub<float>(kFloats), b = ub<float>(kMoreFloats);
  const auto bits = ub<uint8_t>(kOut + 4);
  ub<float>(kOut) = a + b;
  ub<float>(kOut + 1) = a - b;
  ub<float>(kOut + 2) = a / b;
  ub<uint16_t>(kOut + 3) = ub<uint16_t>(kBits) | ub<uint16_t>(kInts);
  const auto same = a;
  bits[0] = a < b;
  bits[64] = a > b;
  bits[128] = a <= same;
  bits[192] = a >= b;
  bits[256] = a == same;
  bits[320] = a != b;
  Compares(bits[384], ub<int32_t>(kOffsets), 148, CMPMODE::EQ, 64);
}

IMAGE_KERNEL(mixed_types_and_newer_names) {
  const auto a = ub<float>(kFloats), b = ub<float>(kMoreFloats);
  const auto ha = ub<half>(kHalves), hb = ub<half>(kMoreHalves);
  SubReluCast(ub<int8_t>(kOut), ub<int16_t>(kInts), ub<int16_t>(kInts)[128], 100);
  ReducePairElem<ReduceType::SUM>(ub<float>(kOut + 1), a, 64, 1, 1, 1, 8);
  BlockReduceMax(ub<half>(kOut + 2), ha, 1, 128, 1, 1, 8);
  ReduceRepeat<ReduceType::MAX>(ub<float>(kOut + 3), a, 64, 2, 1, 1, 8,
                                ReduceOrder::ORDER_ONLY_INDEX);
  float highest = 0, index = 0;
  GetReduceRepeatMaxMinSpr(highest, index);
  ub<float>(kOut + 3).SetValue(8, highest);
  ub<float>(kOut + 3).SetValue(9, index);
  const uint32_t wanted[] = {3, 16}, given[] = {1, 16};
  BroadCast<half, 2, 0>(ub<half>(kOut + 4), ha, wanted, given);
  Transpose(ub<half>(kOut + 5), ha, ub<uint8_t>(kScratch),
            {1, 3, 4, 4, TransposeType::TRANSPOSE_NHWC2NCHW});
  LocalTensor<int8_t> into[16], from[16];
  for (int block = 0; block < 16; ++block) {
    into[block] = ub<int8_t>(kOut + 6)[32 * block];
    from[block] = ub<int8_t>(kBits)[32 * block];
  }
  TransDataTo5HD<int8_t>(into, from, {false, true, 1, 0, 0});
  MulAddDst(b, ha, hb, 70);
  Axpy(b[72], ha, half(3), 70);
  FusedMulAddRelu(b[144], a, a, 70);
}

}  // namespace shmsim::test
