// What one thread computes. bfloat16_t has 8 significant bits, so from 256 on it counts in twos;
// half does so from 2048 on.
#include "simt_api/asc_bf16.h"
#include "simt_api/asc_fp16.h"
#include "simt_api/asc_fp8.h"
#include "simt_api/asc_simt.h"
#include "tests/device/ascendc/checks.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

constexpr float kInfinity = __builtin_inff();
constexpr float kNan = __builtin_nanf("");

__simt_callee__ bfloat16_t bf(float value) { return __float2bfloat16(value); }
__simt_callee__ bfloat16x2_t bf(float x, float y) { return __floats2bfloat162_rn(x, y); }

#define CHECK_PAIR(pair, first, second) \
  CHECK((pair).x, first);               \
  CHECK((pair).y, second)

LONE_THREAD_TEST(Simt, ConversionsRoundAsTheirNamesSay) {
  CHECK(__float2int_rn(2.5F), 2);
  CHECK(__float2int_rna(2.5F), 3);
  CHECK(__float2int_rd(-2.1F), -3);
  CHECK(__float2uint_rz(-7.0F), 0);
  CHECK(__float2half_rn_sat(1e9F), 65504);
  CHECK(__float2half_ro(2048.5F), 2050);
  CHECK(__int2half_ru(2049), 2050);
  CHECK(__float2bfloat16_rn(257), 256);
  CHECK(__float2bfloat16_rn(259), 260);
  CHECK(__float2bfloat16_rna(257), 258);
  CHECK(__float2bfloat16_rd(-256.5F), -258);
  CHECK(__float2bfloat16_ru(256.5F), 258);
  CHECK(__float2bfloat16_rz(-257.5F), -256);
  CHECK(__float2bfloat16_rn(__FLT_MAX__), kInfinity);
  CHECK(__float2bfloat16_rn_sat(kInfinity), 0x1.FEp127);
  CHECK(__float2bfloat16_rn_sat(kNan), 0);
  CHECK(__ll2bfloat16_ru((1LL << 40) + 1), 0x1.02p40);
  CHECK(__bfloat162int_rn(bf(1e20F)), INT32_MAX);
  CHECK(__bfloat162bfloat16_rd(bf(-1.5F)), -2);
  CHECK(__bfloat162half_rn(bf(1e9F)), kInfinity);
  CHECK(__half2bfloat16_ru(257), 258);
  CHECK_PAIR(__float22bfloat162_rz(make_float2(257.9F, -259)), 256, -258);
}

LONE_THREAD_TEST(Simt, AChosenSaturationHoldsUnlessTheNamesAreToDecide) {
  SetCtrlSpr<48, 48>(0);
  CHECK(__float2half_rn(1e9F), 65504);
  SetCtrlSpr<48, 48>(1);
  CHECK(__float2half_rn_sat(1e9F), kInfinity);
  SetCtrlSpr<60, 60>(0);
  CHECK(__float2half_rn_sat(1e9F), 65504);
}

LONE_THREAD_TEST(Simt, Bfloat16ArithmeticRoundsOnce) {
  CHECK(__hadd(bf(256), bf(3)), 260);
  CHECK(__hsub(bf(260), bf(3)), 256);
  CHECK(__hmul(bf(17), bf(17)), 288);
  CHECK(__hdiv(bf(1), bf(3)), 0x1.56p-2);
  CHECK(__hfma(bf(17), bf(17), bf(-288)), 1);
  CHECK(__hfma_relu(bf(2), bf(3), bf(-7)), 0);
  CHECK(__habs(__hneg(bf(5))), 5);
  CHECK(__hmax(bf(kNan), bf(1)), 1);
  CHECK(__hmin_nan(bf(kNan), bf(1)), kNan);
  CHECK(1 / __bfloat162float(__hmin(bf(0), ASCRT_NEG_ZERO_BF16)), -kInfinity);
  CHECK(hexp(bf(1)), 2.71875);
  CHECK(hrsqrt(bf(16)), 0.25);
  CHECK(hrcp(bf(8)), 0.125);
  CHECK(hrint(bf(2.5F)), 2);
  CHECK(__hisinf(ASCRT_INF_BF16) && __hisnan(ASCRT_NAN_BF16), true);
  CHECK(__hlt(bf(kNan), bf(1)), false);
  CHECK(__hltu(bf(kNan), bf(1)), true);
  CHECK(__hne(bf(kNan), bf(1)), false);
  CHECK(__hneu(bf(kNan), bf(1)), true);
}

LONE_THREAD_TEST(Simt, PairsOfBfloat16WorkLaneByLane) {
  CHECK_PAIR(__haddx2(bf(1, 256), bf(2, 3)), 3, 260);
  CHECK_PAIR(__hfmax2(bf(2, 3), bf(4, 5), bf(1, -1)), 9, 14);
  CHECK_PAIR(__hcmadd(bf(1, 2), bf(3, 4), bf(10, 20)), 5, 30);
  CHECK_PAIR(__hmaxx2(bf(1, 4), bf(2, 3)), 2, 4);
  CHECK_PAIR(h2log2(bf(8, 0.5F)), 3, -1);
  CHECK_PAIR(__hgtx2(bf(1, 4), bf(2, 3)), 0, 1);
  CHECK_PAIR(__isnanx2(bf(kNan, 0)), 1, 0);
  CHECK(__hgtx2_mask(bf(1, 4), bf(2, 3)), 0xFFFF0000);
  CHECK(__hnex2_mask(bf(1, kNan), bf(2, 3)), 0xFFFF);
  CHECK(__hbgex2(bf(2, 4), bf(2, 3)), true);
  CHECK(__hbgtx2(bf(2, 4), bf(2, 3)), false);
  CHECK_PAIR(__lowhigh2highlow(bf(1, 2)), 2, 1);
  CHECK_PAIR(__highs2bfloat162(bf(1, 2), bf(3, 4)), 2, 4);
  CHECK_PAIR(__bfloat1622float2(__low2bfloat162(bf(1, 2))), 1, 1);
}

LONE_THREAD_TEST(Simt, EightBitFloatsConvertInPairs) {
  const float2 large = {1.0625F, -1e6F};
  CHECK(__asc_cvt_float2_to_fp8x2(large, __ASC_SATFINITE, __ASC_E4M3), 0xFE'38);
  CHECK(__asc_cvt_float2_to_fp8x2(large, __ASC_NOSAT, __ASC_E4M3) & 0x7FFF, 0x7F'38);
  CHECK(__asc_cvt_float2_to_fp8x2(large, __ASC_SATFINITE, __ASC_E5M2), 0xFB'3C);
  CHECK(__asc_cvt_float2_to_fp8x2(large, __ASC_NOSAT, __ASC_E5M2), 0xFC'3C);
  CHECK_PAIR(__e4m3x22float2(__builtin_bit_cast(float8_e4m3x2_t, uint16_t{0xFE'01})), 0x1p-9, -448);
  CHECK_PAIR(__e5m2x22float2(__builtin_bit_cast(float8_e5m2x2_t, uint16_t{0x7C'3D})), 1.25,
             kInfinity);
  CHECK_PAIR(__hif822float2(__float22hif82_rna(large)), 1.125, -kInfinity);
  CHECK_PAIR(__hif822float2(__float22hif82_rna_sat(large)), 1.125, -32768);
  CHECK_PAIR(__hif822half2(__half22hif82_rna_sat(make_half2(18, kNan))), 20, 0);
  // Between 16 and 20, a float's low bits are the threshold.
  const float2 quarters = {17 + 0x1p-19F, 17 + 0x3000p-19F};
  CHECK_PAIR(__hif822float2(__float22hif82_rh(quarters)), 20, 16);
}

LONE_THREAD_TEST(Simt, IntegerInstructions) {
  CHECK(__mulhi(-(1 << 20), 1 << 20), -256);
  CHECK(__umul64hi(1ULL << 63, 6), 3);
  CHECK(__mul24(0x7F'FFFFFE, 3), -6);
  CHECK(__umul24(0xFF'000002, 3), 6);
  CHECK(__hadd(INT32_MAX, INT32_MAX - 1), INT32_MAX - 1);
  CHECK(__urhadd(UINT32_MAX, UINT32_MAX - 1), UINT32_MAX);
  CHECK(__sad(INT32_MIN, 5, 1), 0x80000006);
  CHECK(__brev(6U), 0x60000000);
  CHECK(__clz(6) + __clz(6LL), 29 + 61);
  CHECK(__ffs(6), 2);
  CHECK(__byte_perm(0x33221100, 0x77665544, 0x1745), 0x11774455);
  CHECK(Simt::UintDiv(100U, 0x24924925U, 3U), 14);  // The divisor is 7.
}

template <typename Pointer>
__simt_callee__ void check_atomics(Checks& checks, Pointer word) {
  asc_atomic_exch(word, 12);
  CHECK(asc_atomic_sub(word, 2), 12);
  CHECK(asc_atomic_or(word, 0b0101), 0b1010);
  CHECK(asc_atomic_and(word, 0b0110), 0b1111);
  CHECK(asc_atomic_xor(word, 0b0011), 0b0110);
  CHECK(asc_atomic_min(word, 1), 5);
  CHECK(asc_atomic_dec(word, 9), 1);
  CHECK(asc_atomic_dec(word, 9), 0);
  CHECK(asc_atomic_cas(word, 8, 1), 9);
  CHECK(asc_atomic_cas(word, 9, 2), 9);
  CHECK(asc_atomic_max(word, 7), 2);
  CHECK(*word, 7);
}

LONE_THREAD_TEST(Simt, AtomicsWorkInGmAndInUb) {
  check_atomics(checks, reinterpret_cast<__gm__ uint32_t*>(checks.gm));
  check_atomics(checks, reinterpret_cast<__ubuf__ uint32_t*>(64));
  auto* pair = reinterpret_cast<__gm__ bfloat16x2_t*>(checks.gm + 8);
  asc_atomic_add(pair, bf(1, 256));
  asc_atomic_add(pair, bf(2, 3));
  CHECK_PAIR(asc_ldcg(pair), 3, 260);
}

// To five decimals, from Abramowitz and Stegun's tables.
LONE_THREAD_TEST(Simt, SpecialFunctionsMatchTheirTables) {
  const auto digits = [](float value) { return __float2int_rn(value * 1e5F); };
  CHECK(digits(erfinvf(0.5F)), 47694);
  CHECK(digits(erfcinvf(1.5F)), -47694);
  CHECK(digits(erfcxf(1)), 42758);
  CHECK(digits(normcdff(1)), 84134);
  CHECK(digits(normcdfinvf(0.975F)), 195996);
  CHECK(digits(cyl_bessel_i0f(1)), 126607);
  CHECK(digits(cyl_bessel_i1f(-1)), -56516);
  CHECK(cospif(3), -1);
  CHECK(sinpif(-2.5F), -1);
  CHECK(tanpif(0.25F), 1);
  CHECK(rcbrtf(8), 0.5);
  CHECK(norm3df(2, 3, 6), 7);
}

}  // namespace
}  // namespace shmsim::test
