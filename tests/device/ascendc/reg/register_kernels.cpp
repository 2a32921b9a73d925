// Computing in registers. The references are in register_test.cpp, under the same names.
#include "tests/device/ascendc/reg/register_kernel.h"

namespace shmsim::test {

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

REGISTER_KERNEL(fused_and_wide) {
  const MaskReg all = Reg::CreateMask<uint8_t>();
  RegTensor<float> a = loaded<float>(kFloats), b = loaded<float>(kMoreFloats), out = a;
  Reg::MulAddDst(out, a, b, all);
  keep(0, out);
  Reg::MulDstAdd(out, a, b, all);
  keep(1, out);
  Reg::Neg(out, a, all);
  Reg::Relu(out, out, all);
  keep(2, out);
  Reg::Truncate<float, RoundMode::CAST_CEIL>(out, a, all);
  keep(3, out);
  Reg::AbsSub(out, a, b, all);
  Reg::Log2(out, out, all);
  keep(4, out);

  RegTensor<uint32_t> x = loaded<uint32_t>(kBits), y = loaded<uint32_t>(kInts), low, high;
  MaskReg carry;
  Reg::Mull(low, high, x, y, all);
  keep(5, low);
  keep(6, high);
  Reg::Add(carry, low, x, y, all);
  Reg::AddC(carry, high, x, x, carry, all);
  keep(7, low);
  keep(8, high);
}

REGISTER_KERNEL(across_lanes) {
  const MaskReg all = Reg::CreateMask<uint8_t>();
  const MaskReg thirds = Reg::CreateMask<int32_t, Reg::MaskPattern::M3>();
  RegTensor<float> a = loaded<float>(kFloats), b = loaded<float>(kMoreFloats), out;
  RegTensor<int32_t> ints;
  RegTensor<uint16_t> shorts;
  Reg::Arange(ints, -5);
  keep(0, ints);
  Reg::Unsqueeze(ints, thirds);
  keep(1, ints);
  Reg::Pack<uint16_t, uint32_t, Reg::HighLowPart::HIGHEST>(shorts, loaded<uint32_t>(kBits));
  keep(2, shorts);
  Reg::UnPack<int32_t, int16_t, Reg::HighLowPart::HIGHEST>(ints, loaded<int16_t>(kBits));
  keep(3, ints);
  Reg::PairReduceElem(out, a, all);
  keep(4, out);
  Reg::Gather(out, a, loaded<uint32_t>(kBits));
  keep(5, out);
  Reg::DeInterleave(a, b, a, b);
  keep(6, a);
  keep(7, b);
}

// Masks follow each other from the first slot for results.
REGISTER_KERNEL(making_masks) {
  using enum Reg::MaskPattern;
  using enum Reg::HighLowPart;
  __ubuf__ uint8_t* into = at<uint8_t>(kOut);
  const auto note = [&](const MaskReg& mask) {
    Reg::StoreAlign<uint8_t, Reg::PostLiteral::POST_MODE_UPDATE>(into, mask, 32);
  };
  note(Reg::CreateMask<half, ALL>());
  note(Reg::CreateMask<half, VL3>());
  note(Reg::CreateMask<half, VL64>());
  note(Reg::CreateMask<half, M4>());
  note(Reg::CreateMask<half, Q>());
  note(Reg::CreateMask<half, ALLF>());

  MaskReg x, y, z, out, other;
  Reg::LoadAlign(x, at<uint8_t>(kBits));
  Reg::LoadAlign(y, at<uint8_t>(kBits) + 32);
  Reg::LoadAlign(z, at<uint8_t>(kBits) + 64);
  Reg::And(out, x, y, z), note(out);
  Reg::Or(out, x, y, z), note(out);
  Reg::Not(out, x, z), note(out);
  Reg::Move(out, x, z), note(out);
  Reg::Select(out, x, y, z), note(out);
  Reg::Pack<LOWEST>(out, x), note(out);
  Reg::Pack<HIGHEST>(out, x), note(out);
  Reg::UnPack<LOWEST>(out, x), note(out);
  Reg::UnPack<HIGHEST>(out, x), note(out);
  Reg::Interleave<half>(out, other, x, y), note(out), note(other);
  Reg::DeInterleave<float>(out, other, x, y), note(out), note(other);
  Reg::MaskGenWithRegTensor<uint16_t, 3>(out, loaded<uint16_t>(kBits)), note(out);
  Reg::MaskGenWithRegTensor<uint32_t, 5>(out, loaded<uint32_t>(kBits)), note(out);
  Reg::LoadAlign<uint8_t, Reg::MaskDist::DIST_US>(out, at<uint8_t>(kBits)), note(out);
  Reg::LoadAlign<uint8_t, Reg::MaskDist::DIST_DS>(out, at<uint8_t>(kBits)), note(out);
  SetVectorMask<half>(1, 0b110);
  note(Reg::MoveMask<half>());
  note(Reg::MoveMask<float>());
  Reg::StoreAlign<uint8_t, Reg::MaskDist::DIST_PACK>(at<uint8_t>(kOut + 1), x);
}

REGISTER_KERNEL(floats_with_scalars) {
  const MaskReg all = Reg::CreateMask<uint8_t>();
  const MaskReg thirds = Reg::CreateMask<float, Reg::MaskPattern::M3>();
  const RegTensor<float> a = loaded<float>(kFloats), b = loaded<float>(kMoreFloats);
  RegTensor<float> out, size;
  RegTensor<half> narrow;
  MaskReg above;
  Reg::Abs(size, a, all), keep(0, size);
  Reg::Sqrt(out, size, all), keep(1, out);
  Reg::Log(out, size, all), keep(2, out);
  Reg::Log10(out, size, all), keep(3, out);
  Reg::Exp(out, a, all), keep(4, out);
  Reg::Div(out, a, b, all), keep(5, out);
  Reg::Min(out, a, b, all), keep(6, out);
  Reg::Muls(out, a, 3, all), keep(7, out);
  Reg::Maxs(out, a, 3, all), keep(8, out);
  Reg::Mins(out, a, 3, all), keep(9, out);
  Reg::LeakyRelu(out, a, 0.25, all), keep(10, out);
  Reg::Prelu(out, a, b, all), keep(11, out);
  Reg::Move(out, b), Reg::Axpy(out, a, 3, all), keep(12, out);
  Reg::Copy(out, b), Reg::Copy(out, a, thirds), keep(13, out);
  Reg::ExpSub<float, half, Reg::RegLayout::ONE>(out, loaded<half>(kHalves),
                                                loaded<half>(kMoreHalves), all);
  keep(14, out);
  Reg::MulsCast(narrow, a, 4, all), keep(15, narrow);
  Reg::CompareScalar<float, CMPMODE::GE>(above, a, 10, all);
  Reg::Duplicate(out, 7, above), keep(16, out);
  Reg::ReduceMax(out, a, all), keep(17, out);
  Reg::ReduceMinWithDataBlock(out, a, all), keep(18, out);
  Reg::Arange<float, Reg::IndexOrder::DECREASE_ORDER>(out, 2), keep(19, out);
}

REGISTER_KERNEL(integers_in_registers) {
  const MaskReg all = Reg::CreateMask<uint8_t>();
  const RegTensor<uint32_t> x = loaded<uint32_t>(kBits), y = loaded<uint32_t>(kInts);
  RegTensor<uint32_t> out;
  RegTensor<int32_t> shifts, ints;
  RegTensor<int64_t> wide;
  RegTensor<uint16_t> counts;
  MaskReg carry;
  Reg::And(out, x, y, all), keep(0, out);
  Reg::Or(out, x, y, all), keep(1, out);
  Reg::Xor(out, x, y, all), keep(2, out);
  Reg::Not(out, x, all), keep(3, out);
  Reg::ShiftLefts(out, x, 5, all), keep(4, out);
  Reg::Arange(shifts, 0);
  Reg::ShiftLeft(out, x, shifts, all), keep(5, out);
  Reg::ShiftRight(ints, loaded<int32_t>(kBits), shifts, all), keep(6, ints);
  Reg::Sub(carry, out, x, y, all), keep(7, out);
  Reg::SubC(carry, out, x, x, carry, all), keep(8, out);
  Reg::ReduceSum(ints, loaded<int16_t>(kBits), all), keep(9, ints);
  Reg::AbsSub(wide, loaded<int64_t>(kInts), loaded<int64_t>(kOffsets), all), keep(10, wide);
  Reg::Duplicate(counts, 0);
  Reg::Histograms<uint8_t, uint16_t, Reg::HistogramsBinType::BIN0, Reg::HistogramsType::FREQUENCY>(
      counts, loaded<uint8_t>(kBits), all);
  keep(11, counts);
}

REGISTER_KERNEL(registers_never_set) {
  const RegTensor<int32_t> values;
  const MaskReg mask;
  keep(0, values);
  Reg::StoreAlign(at<uint8_t>(kOut + 1), mask);
}

}  // namespace shmsim::test
