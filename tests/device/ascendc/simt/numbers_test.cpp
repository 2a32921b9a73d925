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
  SetCtrlSpr<60, 60>(0);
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

// The five roundings of a family, for a value halfway between an even `below` and `above`.
#define CHECK_ROUNDINGS(stem, ending, value, below, above) \
  CHECK(stem##_rn##ending(value), below);                  \
  CHECK(stem##_rna##ending(value), above);                 \
  CHECK(stem##_rd##ending(value), below);                  \
  CHECK(stem##_ru##ending(value), above);                  \
  CHECK(stem##_rz##ending(value), below)
#define CHECK_INTEGER_CONVERSIONS(name, T, even)                  \
  CHECK_ROUNDINGS(__##name##2##name, , T(2.5), 2, 3);             \
  CHECK_ROUNDINGS(__##name##2int, , T(2.5), 2, 3);                \
  CHECK_ROUNDINGS(__##name##2uint, , T(2.5), 2, 3);               \
  CHECK_ROUNDINGS(__##name##2ll, , T(2.5), 2, 3);                 \
  CHECK_ROUNDINGS(__##name##2ull, , T(2.5), 2, 3);                \
  CHECK_ROUNDINGS(__int2##name, , (even) + 1, even, (even) + 2);  \
  CHECK_ROUNDINGS(__uint2##name, , (even) + 1, even, (even) + 2); \
  CHECK_ROUNDINGS(__ll2##name, , (even) + 1, even, (even) + 2);   \
  CHECK_ROUNDINGS(__ull2##name, , (even) + 1, even, (even) + 2)

LONE_THREAD_TEST(Simt, EveryFamilyOfConversionsHasItsRoundings) {
  CHECK_INTEGER_CONVERSIONS(float, float, 1 << 24);
  CHECK_INTEGER_CONVERSIONS(half, half, 2048);
  CHECK_INTEGER_CONVERSIONS(bfloat16, bfloat16_t, 256);
  CHECK_ROUNDINGS(__float2half, , 2049, 2048, 2050);
  CHECK_ROUNDINGS(__float2half, _sat, 2049, 2048, 2050);
  CHECK_ROUNDINGS(__float2bfloat16, _sat, 257, 256, 258);
  CHECK_ROUNDINGS(__int2half, _sat, 2049, 2048, 2050);
  CHECK_ROUNDINGS(__uint2half, _sat, 2049, 2048, 2050);
  CHECK_ROUNDINGS(__half2bfloat16, , 257, 256, 258);
  CHECK_ROUNDINGS(__bfloat162half, _sat, bf(0x5p-25F), 0x2p-24, 0x3p-24);
  CHECK(__float2half_ro_sat(2048.5F), 2050);
  CHECK_PAIR(__float22half2_ro(make_float2(2048.5F, 2052)), 2050, 2052);
  CHECK_PAIR(__float22half2_ru_sat(make_float2(2048.5F, -2049)), 2050, -2048);
}

LONE_THREAD_TEST(Simt, TheModeOfFloatsHoldsUnlessTheNamesAreToDecide) {
  CHECK(__float2half_rn_sat(1e9F), kInfinity);
  CHECK(__float2half(1e9F), kInfinity);
  SetCtrlSpr<48, 48>(0);
  CHECK(__float2half_rn(1e9F), 65504);
  CHECK(__float2half(1e9F), 65504);
  CHECK_PAIR(__floats2half2_rn(kNan, -1e9F), 0, -65504);
  SetCtrlSpr<60, 60>(0);
  CHECK(__float2half_rn(1e9F), kInfinity);
  CHECK(__float2half(1e9F), kInfinity);
  CHECK(__float2half_rn_sat(1e9F), 65504);
  CHECK(__half2half_rn(ASCRT_INF_FP16), 65504);
  CHECK(__half2bfloat16_rn(ASCRT_NAN_FP16), 0);
}

// The vendor says of each function whether it saturates.
LONE_THREAD_TEST(Simt, ShortFloatsFollowTheModeOfFloats) {
  const half top = ASCRT_MAX_NORMAL_FP16, infinity = ASCRT_INF_FP16, nan = ASCRT_NAN_FP16;
  for (const bool saturates : {false, true}) {
    const double large = saturates ? 65504 : kInfinity, undefined = saturates ? 0 : kNan;
    CHECK(__hadd(top, top), large);
    CHECK(__hsub(infinity, infinity), undefined);
    CHECK(__hmul(top, -top), -large);
    CHECK(__hdiv(top, ASCRT_ZERO_FP16), large);
    CHECK(__hfma(top, top, top), large);
    CHECK(__hneg(infinity), -large);
    CHECK(hexp(top), large);
    CHECK(hlog(-top), undefined);
    CHECK(hfloor(nan), undefined);
    CHECK(Simt::Exp(top), large);
    CHECK_PAIR(__hmaxx2(make_half2(nan, 1), make_half2(1, infinity)), undefined, large);
    CHECK_PAIR(__habsx2(make_half2(-infinity, -3)), large, 3);
    CHECK(hexp(bf(1000)), saturates ? 0x1.FEp127 : kInfinity);
    CHECK(__habs(infinity), kInfinity);
    CHECK(__hadd(ASCRT_MAX_NORMAL_BF16, ASCRT_MAX_NORMAL_BF16), kInfinity);
    SetCtrlSpr<48, 48>(0);
  }
}

// To half's precision, from tables.
LONE_THREAD_TEST(Simt, HalfMathematics) {
  const half one = 1, x = -2.5;
  CHECK(hexp2(half(3)), 8);
  CHECK(hexp10(half(3)), 1000);
  CHECK(hlog(half(2)), half(0.693147));
  CHECK(hlog10(half(1000)), 3);
  CHECK(hsin(one), half(0.841471));
  CHECK(hcos(one), half(0.540302));
  CHECK(htanh(one), half(0.761594));
  CHECK(hsqrt(half(2)), half(1.414214));
  CHECK(hfloor(x), -3);
  CHECK(hceil(x), -2);
  CHECK(htrunc(x), -2);
  CHECK(__heq(x, x) && __hle(x, x) && __hge(one, x) && __hgt(one, x) && __hne(x, one), true);
  CHECK(__hequ(ASCRT_NAN_FP16, x) && !__hleu(one, x) && !__hgeu(x, one) && !__hgtu(x, x), true);
  const half2 pair = make_half2(one, x), other = __half2half2(half(4));
  CHECK_PAIR(__hsubx2(pair, other), -3, -6.5);
  CHECK_PAIR(__hmulx2(pair, other), 4, -10);
  CHECK_PAIR(__hdivx2(pair, other), 0.25, -0.625);
  CHECK_PAIR(__hminx2(__hnegx2(pair), pair), -1, -2.5);
  CHECK_PAIR(__hfmax2_relu(pair, other, other), 8, 0);
  CHECK_PAIR(__lows2half2(pair, other), 1, 4);
  CHECK_PAIR(__high2half2(pair), -2.5, -2.5);
  CHECK(__low2float(pair) + 10 * __high2float(pair), -24);
}

LONE_THREAD_TEST(Simt, FloatMathematics) {
  const float sides[] = {2, 4, 5, 6};
  float first = 0, second = 0;
  int whole = 0;
  CHECK(rsqrtf(16), 0.25);
  CHECK(fdividef(3, 4) + __fdividef(1, 8), 0.875);
  CHECK(normf(4, sides), 9);
  CHECK(norm4df(2, 4, 5, 6), 9);
  CHECK(rnormf(4, sides), 1.0F / 9);
  CHECK(rnorm4df(1, 1, 1, 1), 0.5);
  CHECK(rnorm3df(2, 3, 6), 1.0F / 7);
  CHECK(rhypotf(3, 4), 0.2F);
  sincosf(0, &first, &second);
  CHECK(first + 2 * second, 2);
  sincospif(1.5F, &first, &second);
  CHECK(first + 2 * second, -1);
  CHECK(modff(-2.75F, &first), -0.75);
  CHECK(first, -2);
  CHECK(frexpf(48, &whole), 0.75);
  CHECK(whole, 6);
  CHECK(remquof(11, 4, &whole), -1);
  CHECK(whole, 3);
  CHECK(__saturatef(1.5F) + 2 * __saturatef(0.25F) + __saturatef(kNan), 1.5);
  CHECK(min(kNan, 2.0F) + max(1.0F, 5.0F), 7);
  CHECK(__float_as_int(-2) + __float_as_uint(2), 0);
  CHECK(__int_as_float(0x40400000) * __uint_as_float(0xC0000000), -6);
  CHECK(erfinvf(1) + erfcinvf(0) + cyl_bessel_i0f(200), kInfinity);
  CHECK(erfcinvf(3), kNan);
  CHECK(__float2int_rn(erfinvf(0.1F) * 1e5F), 8886);
  CHECK(__float2int_rn(erfcxf(200) * 1e8F), 282091);
}

LONE_THREAD_TEST(Simt, MathematicsUnderItsCppNames) {
  const auto digits = [](float value) { return __float2int_rn(value * 1e5F); };
  CHECK(Simt::Round(2.5F) + 10 * Simt::Rint(2.5F), 23);
  CHECK(Simt::Floor(-2.5F) + 10 * Simt::Ceil(2.5F) + 100 * Simt::Trunc(-2.5F), -173);
  CHECK(Simt::Sqrt(16.0F) + Simt::Rsqrt(16.0F), 4.25);
  CHECK(digits(Simt::Exp(1.0F)), 271828);
  CHECK(digits(Simt::Log(2.0F)), 69315);
  CHECK(digits(Simt::Sin(1.0F)), 84147);
  CHECK(digits(Simt::Cos(1.0F)), 54030);
  CHECK(digits(Simt::Tanh(1.0F)), 76159);
  CHECK(digits(Simt::Erf(1.0F)), 84270);
  CHECK(Simt::Pow(2.0F, 5.0F) + Simt::Mod(7.5F, 2.0F), 33.5);
  CHECK(Simt::Fma(2.0F, 3.0F, 4.0F), 10);
  CHECK(Simt::IsNan(kNan) && Simt::IsInf(kInfinity) && Simt::IsFinite(1.0F), true);
  CHECK(Simt::IsNan(1.0F) || Simt::IsInf(kNan) || Simt::IsFinite(kInfinity), false);
  CHECK(Simt::Abs(-3) + 10 * Simt::Max(kNan, 2.0F) + 100 * Simt::Min(4, 1), 123);
  CHECK(Simt::MulHi(-(1 << 20), 1 << 20), -256);
  CHECK(Simt::Brev(1U), 0x80000000);
  CHECK(Simt::Clz(1) + 100 * Simt::Popc(7U) + 1000 * Simt::Ffs(8), 4331);
  CHECK(Simt::BytePerm(0x33221100U, 0x77665544U, 0x0007U), 0x77);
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
  SetCtrlSpr<60, 60>(0);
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
  CHECK_PAIR(__hif822float2(__float22hif82_rh_sat(large)), 1.125, -32768);
  CHECK_PAIR(__hif822float2(__half22hif82_rna(make_half2(18, 65504))), 20, kInfinity);
  CHECK_PAIR(__hif822float2(__half22hif82_rh(make_half2(1.0625, 65504))), 1.125, kInfinity);
  CHECK_PAIR(__hif822float2(__half22hif82_rh_sat(make_half2(1.0625, 65504))), 1.125, 32768);
}

LONE_THREAD_TEST(Simt, IntegerInstructions) {
  CHECK(__mulhi(-(1 << 20), 1 << 20), -256);
  CHECK(__umul64hi(1ULL << 63, 6), 3);
  CHECK(__mul24(0x7F'FFFFFE, 3), -6);
  CHECK(__umul24(0xFF'000002, 3), 6);
  CHECK(__hadd(INT32_MAX, INT32_MAX - 1), INT32_MAX - 1);
  CHECK(__urhadd(UINT32_MAX, UINT32_MAX - 1), UINT32_MAX);
  CHECK(__sad(INT32_MIN, 5, 1), 0x80000006);
  CHECK(__usad(3, 10, 1), 8);
  CHECK(__umulhi(1U << 31, 6), 3);
  CHECK(__mul64hi(-(1LL << 40), 1LL << 40), -65536);
  CHECK(__mul_i32toi64(-(1 << 20), 1 << 20), -0x1p40);
  CHECK(__rhadd(-3, 0), -1);
  CHECK(__uhadd(UINT32_MAX, UINT32_MAX - 1), UINT32_MAX - 1);
  CHECK(min(-1, 2) + umin(-1U, 2) + llmax(-1, 10) + ullmax(100, 1), 111);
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
