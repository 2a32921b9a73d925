// What the scalar unit computes and reads by itself.
#include "tests/device/ascendc/checks.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

#if SHMSIM_ARCH == 3510

SCALAR_TEST(Scalars, AtomicsReturnTheOldValue) {
  auto* word = reinterpret_cast<__gm__ int64_t*>(checks.gm);
  auto* bits = reinterpret_cast<__gm__ uint64_t*>(checks.gm);
  CHECK(AtomicExch(bits, 5), 0);
  CHECK(AtomicMax(word, 9), 5);
  CHECK(AtomicMin(word, -9), 9);
  CHECK(AtomicAdd(word, 10), -9);
  CHECK(AtomicCas(bits, 4, 40), 1);
  CHECK(AtomicCas(bits, 1, 50), 1);
  CHECK(ld_dev(word, 0), 50);
}

SCALAR_TEST(Scalars, KnowTheSizeOfUbAndCanIdle) {
  CHECK(GetRuntimeUBSize(), 248 * 1024);
  const int64_t before = GetSystemCycle();
  Nop<1650>();  // A microsecond, which has 1000 ticks.
  const int64_t hundreds = (GetSystemCycle() - before + 50) / 100;
  CHECK(hundreds, 10);
}

#endif

SCALAR_TEST(Scalars, ReachGmPastTheCache) {
  auto* word = reinterpret_cast<__gm__ int64_t*>(checks.gm);
  st_dev(7, word, 8);
  CHECK(ReadGmByPassDCache(word + 1), 7);
  WriteGmByPassDCache(word + 2, -8);
  CHECK(ld_dev(word, 16), -8);
}

SCALAR_TEST(Scalars, CountBitsAndDivide) {
  CHECK(GetBitCount<1>(0b101100), 3);
  CHECK(GetBitCount<0>(0b101100), 61);
  CHECK(GetSFFValue<1>(0b101100), 2);
  CHECK(GetSFFValue<0>(0b100111), 3);
  CHECK(GetSFFValue<1>(0), -1);
  CHECK(CountLeadingZero(0x0FFF), 52);
  CHECK(CountBitsCntSameAsSignBit(0x0F00'0000'0000'0000), 3);
  CHECK(CountBitsCntSameAsSignBit(-1), -1);
  CHECK(ScalarGetCountOfValue<1>(0b101100), 3);
  CHECK(ScalarGetSFFValue<1>(0b101100), 2);
  CHECK(ScalarCountLeadingZero(0), 64);
  CHECK(CeilDivision(33, 16), 3);
  CHECK(AlignUp(33, 16), 48);
  CHECK(GetScalarBitcodeValue(1.0F), 0x3F800000);
  for (const uint32_t divisor : {1, 7, 64, 1000}) {
    uint32_t magic = 0, shift = 0;
    GetUintDivMagicAndShift(magic, shift, divisor);
    const uint32_t quotient = 123456789 / divisor;
    CHECK((123456789 + (uint64_t{123456789} * magic >> 32)) >> shift, quotient);
  }
}

SCALAR_TEST(Scalars, ConvertAndKnowTheirLimits) {
  CHECK((ScalarCast<float, int32_t, RoundMode::CAST_ROUND>(2.5F)), 3);
  CHECK((ScalarCast<float, int32_t, RoundMode::CAST_RINT>(2.5F)), 2);
  CHECK((ScalarCast<float, half, RoundMode::CAST_ODD>(2049.0F)), 2050);
  CHECK(ToFloat(ToBfloat16(259)), 260);
  CHECK(NumericLimits<half>::Max(), 65504);
  CHECK(NumericLimits<half>::DeNormMin(), 0x1p-24);
  CHECK(NumericLimits<bfloat16_t>::Lowest(), -0x1.FEp127);
  CHECK(NumericLimits<float>::Min(), 0x1p-126);
  CHECK(NumericLimits<float>::NegativeInfinity(), -__builtin_inf());
  CHECK(NumericLimits<float>::QuietNaN(), __builtin_nan(""));
  CHECK(NumericLimits<half>::Infinity(), __builtin_inf());
  CHECK(GetScalarBitcodeValue(NumericLimits<float>::SignalingNaN()), 0x7FA00000);
  CHECK(NumericLimits<int8_t>::Lowest(), -128);
  CHECK(NumericLimits<uint16_t>::Max(), 65535);
}

SCALAR_TEST(Scalars, ReachEitherHalfOfAByte) {
  const GlobalTensor<int4b_t> in_gm = global(reinterpret_cast<int4b_t*>(checks.gm));
  const LocalTensor<int4b_t> in_ub(TPosition::VECIN, 0, 64);
  for (int index = 0; index < 4; ++index) {
    in_gm.SetValue(index, 3 * index - 4);
    in_ub.SetValue(index, 3 * index - 4);
  }
  for (int index = 0; index < 4; ++index) {
    CHECK(in_gm.GetValue(index), 3 * index - 4);
    CHECK(in_ub.GetValue(index), 3 * index - 4);
  }
  CHECK(checks.gm[1], 0x52);
}

SCALAR_TEST(Scalars, SeeModesInTheControlRegister) {
  CHECK((GetCtrlSpr<48, 48>()), 1);
#if SHMSIM_ARCH == 3510
  SetAtomicMax<int32_t>();
  CHECK((GetCtrlSpr<6, 10>()), 0b01'100);
  SetCtrlSpr<59, 60>(0b01);
  ResetCtrlSpr<59, 60>();
  CHECK((GetCtrlSpr<59, 60>()), 0b10);
  InitSocState();
  CHECK((GetCtrlSpr<6, 10>()), 0);
  CHECK((GetCtrlSpr<48, 48>()), 1);
  ResetCtrlSpr<48, 48>();
#else
  CHECK(GetSaturationFlag<SaturationMode::CAST>(), true);
  SetSaturationFlag<SaturationMode::CAST>(false);
  CHECK(GetSaturationFlag<SaturationMode::CAST>(), false);
  SetSaturationFlag<SaturationMode::FLOAT>(true);
#endif
  CHECK((GetCtrlSpr<48, 48>()), 0);
}

SCALAR_TEST(Scalars, ReadAListOfTensors) {
  const uint64_t words[] = {56, 2, 3, 4, 2 | uint64_t{1} << 32, 5, 6, 0x1000, 0x2000};
  for (int index = 0; index < 9; ++index) {
    reinterpret_cast<__gm__ uint64_t*>(checks.gm)[index] = words[index];
  }
  const ListTensorDesc list(checks.gm);
  uint64_t shape[2];
  TensorDesc<float> second;
  second.SetShapeAddr(shape);
  list.GetDesc(second, 1);
  CHECK(list.GetSize(), 2);
  CHECK(reinterpret_cast<uint64_t>(list.GetDataPtr<float>(0)), 0x1000);
  CHECK(reinterpret_cast<uint64_t>(second.GetDataPtr()), 0x2000);
  CHECK(second.GetIndex(), 1);
  CHECK(second.GetShape(second.GetDim() - 1), 6);
  CHECK(second.GetDataObj().GetSize(), 30);
}

SCALAR_TEST(Tiling, LeavesTheStartOfAWorkspaceToTheSystem) {
  SetSysWorkSpace(checks.gm);
  CHECK(GetSysWorkSpacePtr() - checks.gm, 0);
  CHECK(GetUserWorkspace(checks.gm) - checks.gm, 16 << 20);
}

struct Factoring {
  int32_t length;
  int32_t factors[2];
};

SCALAR_TEST(Tiling, BecomesAConstantFromItsBytes) {
  constexpr uint8_t kBytes[] = {1, 2, 0, 0, 3, 0, 0, 0, 255, 255, 255, 255};
  constexpr auto kTiling = convert_from_bytes<Factoring>(kBytes);
  CHECK(kTiling.length, 513);
  CHECK(kTiling.factors[0], 3);
  CHECK(kTiling.factors[1], -1);
}

__global__ __vector__ void read_tiling(uint8_t* tiling, int32_t* out) {
  REGISTER_TILING_DEFAULT(Factoring);
  GET_TILING_DATA(whole, tiling);
  GET_TILING_DATA_MEMBER(Factoring, factors, factors, tiling);
  WriteGmByPassDCache(out, TILING_KEY_IS(7) ? whole.length : factors[1]);
}

TEST(Tiling, FollowsTheKey) {
  DeviceArray tiling(std::vector<int32_t>{11, 22, 33});
  DeviceArray<int32_t> out(1);
  for (const auto& [key, expected] : {std::pair(7, 11), std::pair(8, 33)}) {
    ICPU_SET_TILING_KEY(key);
    read_tiling<<<1, 0, nullptr>>>(reinterpret_cast<uint8_t*>(tiling.data()), out.data());
    EXPECT_EQ(out.read()[0], expected);
  }
}

}  // namespace
}  // namespace shmsim::test
