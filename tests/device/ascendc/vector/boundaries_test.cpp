// What becomes of the extremes, the zeros, NaN and the infinities, in both modes of floats. The
// expected values are those of the vendor's tables for dav-2201 and dav-3510.
#include "tests/device/ascendc/checks.h"

namespace shmsim::test::boundaries {

using namespace AscendC;

constexpr bool kOlder = SHMSIM_ARCH == 2201;
constexpr float kInfinity = __builtin_inff();
constexpr float kNan = __builtin_nanf("");

// A letter for each value; the small ones are negative. m and M are the extremes, z and Z the
// zeros, i and I the infinities, u and U the ones, and n is NaN. A dot is any value.
template <typename T>
__aicore__ T value_for(char letter) {
  const float largest = NumericLimits<T>::Max();
  const char name = letter | ('a' - 'A');
  const float size = name == 'm'   ? largest
                     : name == 'i' ? kInfinity
                     : name == 'n' ? kNan
                                   : (name == 'u' ? 1.0F : 0.0F);
  return static_cast<T>(letter == name ? -size : size);
}

// Only half saturates.
template <typename T>
__aicore__ char in_mode(char letter, bool saturates) {
  if (!saturates || sizeof(T) == 4) {
    return letter;
  }
  return letter == 'I' ? 'M' : letter == 'i' ? 'm' : letter == 'n' ? 'Z' : letter;
}

template <typename T>
__aicore__ bool is(T value, char letter) {
  return letter == '.' || (letter == 'n' ? value != value
                                         : GetScalarBitcodeValue(value) ==
                                               GetScalarBitcodeValue(value_for<T>(letter)));
}

// A kernel starts in INF/NaN mode, so that one is never asked for.
__aicore__ inline void choose(bool saturates) {
  drain();
  if (saturates) {
    SetCtrlSpr<48, 48>(0);
  }
}

template <typename T>
__aicore__ LocalTensor<T> tile(uint32_t index) {
  return {TPosition::VECCALC, index * 1024, 1024 / sizeof(T)};
}

// One repeat that holds every pair of operands. Block j has operand j in all lanes of b.
template <typename T>
struct Pairs {
  static constexpr int kBlock = 32 / sizeof(T);
  static constexpr int kCount = 8 * kBlock;

  __aicore__ static T operand(int index) { return value_for<T>("mMZznIiZ"[index % 8]); }

  __aicore__ Pairs(Checks& checks, bool saturates) : checks(checks), saturates(saturates) {
    choose(saturates);
    for (int lane = 0; lane < kCount; ++lane) {
      a.SetValue(lane, operand(lane));
      b.SetValue(lane, operand(lane / kBlock));
    }
    drain();
  }

  // `letters` has a word for each value of a, with a letter for each value of b.
  __attribute__((noinline)) __aicore__ void expect(int line, const char* letters) const {
    drain();
    int first_wrong = -1;
    for (int at = 0, i = 0, j = 0; letters[at] != '\0' && first_wrong < 0; ++at) {
      const char letter = letters[at];
      if (letter == ' ') {
        ++i, j = 0;
        continue;
      }
      const int lane = j++ * kBlock + i;
      const bool right = letter == '0' || letter == '1'
                             ? (bits.GetValue(lane / 8) >> lane % 8 & 1) == letter - '0'
                             : is(out.GetValue(lane), in_mode<T>(letter, saturates));
      first_wrong = right ? -1 : at;
    }
    *checks.next++ = {line, static_cast<double>(first_wrong), -1};
    Duplicate(out, T(3), kCount);
    drain();
  }

  Checks& checks;
  bool saturates;
  LocalTensor<T> a = tile<T>(0), b = tile<T>(1), out = tile<T>(2);
  LocalTensor<uint8_t> bits = tile<uint8_t>(3);
};

#define SUMS "iZmmnIi ZIMMnIi mMZZnIi mMZznIi nnnnnnn IIIInIn iiiinni"
#define DIFFERENCES "ZimmniI IZMMniI MmZZniI MmzZniI nnnnnnn IIIInnI iiiinin"
#define PRODUCTS "IizZniI iIZznIi zZZznnn ZzzZnnn nnnnnnn iInnnIi IinnniI"
#define QUOTIENTS "UuiInzZ uUIinZz zZnnnZz ZznnnzZ nnnnnnn iIIinnn IiiInnn"
#define MAXIMA "mMZznIm MMMMnIM ZMZZnIZ zMZznIz nnnnnnn IIIInII mMZznIi"
#define MINIMA "mmmmnmi mMZznMi mZZznZi mzzznzi nnnnnnn mMZznIi iiiinii"
#define LEAKS "IizZniI MMMMMMM ZZZZZZZ ZzzZnnn nnnnnnn IIIIIII IinnniI"
#define EXPONENTIALS "Z I U U n I Z"
#define LOGARITHMS "n . i i n I n"
#define MAGNITUDES "M M Z Z n I I"
#define ROOTS "n . Z z n I n"
#define RECTIFIED "Z M Z Z n I Z"

#define EXPECT_LANES(call, letters) \
  call;                             \
  pairs.expect(__LINE__, letters)
#define UNARY(Call, letters) EXPECT_LANES(Call(pairs.out, pairs.a, pairs.kCount), letters)
#define BINARY(Call, letters) EXPECT_LANES(Call(pairs.out, pairs.a, pairs.b, pairs.kCount), letters)
#define WITH_SCALAR(Call, letters)                                   \
  for (int j = 0; j < 7; ++j) {                                      \
    Call(pairs.out[j * pairs.kBlock], pairs.a, pairs.operand(j), 8); \
  }                                                                  \
  pairs.expect(__LINE__, letters)
#define COMPARISON(mode, letters) \
  EXPECT_LANES(Compare(pairs.bits, pairs.a, pairs.b, CMPMODE::mode, pairs.kCount), letters)

template <typename T>
__aicore__ void check_tensors(Checks& checks, bool saturates) {
  const Pairs<T> pairs(checks, saturates);
  UNARY(Exp, EXPONENTIALS);
  UNARY(Ln, LOGARITHMS);
  UNARY(Abs, MAGNITUDES);
  UNARY(Reciprocal, ". . I i n Z z");
  UNARY(Sqrt, ROOTS);
  UNARY(Rsqrt, "n . I i n Z n");
  UNARY(Relu, RECTIFIED);
  BINARY(Add, SUMS);
  BINARY(Sub, DIFFERENCES);
  BINARY(Mul, PRODUCTS);
  BINARY(Div, QUOTIENTS);
  BINARY(Max, MAXIMA);
  BINARY(Min, MINIMA);
  BINARY(AddRelu, "ZZZZnIZ ZIMMnIZ ZMZZnIZ ZMZZnIZ nnnnnnn IIIInIn ZZZZnnZ");
  BINARY(SubRelu, "ZZZZnZI IZMMnZI MZZZnZI MZZZnZI nnnnnnn IIIInnI ZZZZnZn");
  WITH_SCALAR(Adds, SUMS);
  WITH_SCALAR(Muls, PRODUCTS);
  WITH_SCALAR(Maxs, MAXIMA);
  WITH_SCALAR(Mins, MINIMA);
  WITH_SCALAR(LeakyRelu, LEAKS);
  COMPARISON(EQ, "1000000 0100000 0011000 0011000 0000000 0000010 0000001");
  COMPARISON(GE, "1000001 1111001 1011001 1011001 0000000 1111011 0000001");
  COMPARISON(GT, "0000001 1011001 1000001 1000001 0000000 1111001 0000000");
  COMPARISON(LE, "1111010 0100010 0111010 0111010 0000000 0000010 1111011");
  COMPARISON(LT, "0111010 0000010 0100010 0100010 0000000 0000000 1111010");
  COMPARISON(NE, kOlder ? "0111011 1011011 1100011 1100011 0000000 1111001 1111010"
                        : "0111111 1011111 1100111 1100111 1111111 1111101 1111110");
  EXPECT_LANES(Compares(pairs.bits, pairs.a, T(kNan), CMPMODE::NE, pairs.kCount),
               kOlder ? "0 0 0 0 0 0 0" : "1 1 1 1 1 1 1");
  EXPECT_LANES(CreateVecIndex(pairs.out, T(kInfinity), 8), "I I I I I I I");
}

SCALAR_TEST(Boundaries, OfTensors) {
  for (const bool saturates : {false, true}) {
    check_tensors<half>(checks, saturates);
    check_tensors<float>(checks, saturates);
  }
}

// a b + c, in INF/NaN mode and in saturation. Only dav-2201 lets the product overflow by itself.
struct FusedCase {
  char a, b, c, older[3], newer[3];
};

template <typename T>
__aicore__ void check_fused(Checks& checks, bool saturates) {
  const FusedCase cases[] = {
      {'Z', 'M', 'I', "IM", "IM"}, {'z', 'M', 'z', "zz", "zz"}, {'Z', 'Z', 'n', "nZ", "nZ"},
      {'M', 'M', 'Z', "IM", "IM"}, {'M', 'M', 'm', "IZ", "IM"}, {'M', 'M', 'i', "nm", "im"},
      {'M', 'm', 'M', "iZ", "im"}, {'M', 'm', 'I', "nM", "IM"}, {'I', 'M', 'i', "nm", "nZ"},
      {'I', 'I', 'm', "IZ", "IM"}, {'Z', 'I', 'M', "nM", "nZ"}, {'n', 'M', 'i', "nm", "nZ"},
      {'M', 'U', 'm', "ZZ", "ZZ"}, {'m', 'U', 'm', "im", "im"}};
  choose(saturates);
  const auto a = tile<T>(0), b = tile<T>(1), c = tile<T>(2), out = tile<T>(3);
  constexpr int kBlock = 32 / sizeof(T);
  for (const FusedCase& each : cases) {
    a.SetValue(0, value_for<T>(each.a));
    b.SetValue(0, value_for<T>(each.b));
    c.SetValue(0, value_for<T>(each.c));
    for (int call = 0; call < 4; ++call) {
      out.SetValue(call * kBlock, value_for<T>(call < 2 ? each.c : each.b));
    }
    drain();
    Axpy(out, a, value_for<T>(each.b), 1);
    MulAddDst(out[kBlock], a, b, 1);
    FusedMulAdd(out[2 * kBlock], a, c, 1);
    MulAddRelu(out[3 * kBlock], a, c, 1);
    drain();
    const char letter = (kOlder ? each.older : each.newer)[saturates && sizeof(T) == 2];
    const bool is_negative = letter == 'i' || letter == 'm' || letter == 'z';
    const bool right = is(out.GetValue(0), letter) && is(out.GetValue(kBlock), letter) &&
                       is(out.GetValue(2 * kBlock), letter) &&
                       is(out.GetValue(3 * kBlock), is_negative ? 'Z' : letter);
    CHECK(right ? -1 : &each - cases, -1);
  }
}

SCALAR_TEST(Boundaries, OfFusedSteps) {
  for (const bool saturates : {false, true}) {
    check_fused<half>(checks, saturates);
    check_fused<float>(checks, saturates);
  }
}

// (1 + e)(1 - e) - 1 is 0 if the product is rounded, and -e e if not.
template <typename T>
__aicore__ void check_rounding_of_product(Checks& checks, float e) {
  constexpr int kCount = 300;
  const LocalTensor<T> factors(TPosition::VECCALC, 0, 512), sums(TPosition::VECCALC, 2048, 512);
  Duplicate(factors, T(1 + e), kCount);
  Duplicate(sums, T(-1), kCount);
  drain();
  Axpy(sums, factors, T(1 - e), kCount);
  drain();
  CHECK(static_cast<float>(sums.GetValue(kCount - 1)), kOlder ? 0 : -e * e);
}

SCALAR_TEST(Boundaries, OnlyTheOlderChipRoundsTheProductOfAxpy) {
  check_rounding_of_product<half>(checks, 0x1p-7F);
  check_rounding_of_product<float>(checks, 0x1p-14F);
}

// The result of a call that is given the value in its sources.
template <typename To, typename From, typename Call>
__aicore__ To through(From value, Call call) {
  tile<From>(0).SetValue(0, value);
  tile<From>(0).SetValue(1, value);
  drain();
  call(tile<To>(1), tile<From>(0));
  drain();
  return tile<To>(1).GetValue(0);
}

template <typename To, RoundMode kMode = RoundMode::CAST_RINT, typename From>
__aicore__ To cast(From value) {
  return through<To>(value, [](auto to, auto from) { Cast(to, from, kMode, 2); });
}

template <typename To, typename From>
__aicore__ void check_cast_to_integer(Checks& checks, double lowest, double largest) {
  CHECK(static_cast<float>(cast<To>(value_for<From>('n'))), 0);
  CHECK(static_cast<float>(cast<To>(value_for<From>('I'))), static_cast<float>(largest));
  CHECK(static_cast<float>(cast<To>(value_for<From>('i'))), static_cast<float>(lowest));
  CHECK(static_cast<float>(cast<To>(value_for<From>('M'))), static_cast<float>(largest));
  CHECK(static_cast<float>(cast<To>(value_for<From>('m'))), static_cast<float>(lowest));
}

SCALAR_TEST(Boundaries, OfCasts) {
  constexpr RoundMode kNone = RoundMode::CAST_NONE;
  constexpr float kLargest = __FLT_MAX__;
  SetDeqScale(half(1));
  for (const bool saturates : {false, true}) {
    choose(saturates);
    const double half_top = saturates ? 65504 : kInfinity;
    const double bfloat16_top = saturates ? 0x1.FEp127 : kInfinity;
    const double nan = saturates ? 0 : kNan;
    CHECK(cast<half>(kLargest), half_top);
    CHECK(cast<half>(-kInfinity), -half_top);
    CHECK(cast<half>(kNan), nan);
    CHECK(cast<bfloat16_t>(-kLargest), -bfloat16_top);
    CHECK(cast<bfloat16_t>(kInfinity), bfloat16_top);
    CHECK(cast<bfloat16_t>(kNan), nan);
    CHECK(cast<half>(INT32_MAX), half_top);
    CHECK(cast<half>(-65504), -65504);
    CHECK((cast<float, kNone>(half(kInfinity))), kInfinity);
    CHECK((cast<float, kNone>(bfloat16_t(kNan))), kNan);
    CHECK(cast<float>(-kInfinity), -kInfinity);
    CHECK(1 / cast<float>(-0.0F), kInfinity);
    CHECK((cast<int16_t, kNone>(INT32_MIN)), INT16_MIN);
    CHECK((cast<int32_t, kNone>(INT64_MAX)), INT32_MAX);
    CHECK((ScalarCast<float, half, RoundMode::CAST_ODD>(kInfinity)), half_top);
    CHECK((ScalarCast<float, half, RoundMode::CAST_ODD>(kNan)), nan);
    CHECK((ScalarCast<float, int32_t, RoundMode::CAST_RINT>(kLargest)), INT32_MAX);
    check_cast_to_integer<int4b_t, half>(checks, -8, 7);
    check_cast_to_integer<int8_t, half>(checks, -128, 127);
    check_cast_to_integer<uint8_t, half>(checks, 0, 255);
    check_cast_to_integer<int16_t, float>(checks, INT16_MIN, INT16_MAX);
    check_cast_to_integer<int32_t, float>(checks, INT32_MIN, INT32_MAX);
    check_cast_to_integer<int32_t, bfloat16_t>(checks, INT32_MIN, INT32_MAX);
    check_cast_to_integer<int64_t, float>(checks, -0x1p63, 0x1p63);

    const auto add_and_cast = [](auto to, auto from) { AddReluCast(to, from, from, 1); };
    const auto subtract_and_cast = [](auto to, auto from) { SubReluCast(to, from, from, 1); };
    const auto square = [](auto to, auto from) { MulCast(to, from, from, 1); };
    CHECK(through<half>(kLargest, add_and_cast), half_top);
    CHECK(through<half>(kInfinity, subtract_and_cast), kOlder ? 0 : nan);
    CHECK(through<int8_t>(int16_t{INT16_MAX}, add_and_cast), 127);
    CHECK(through<int8_t>(half(kNan), add_and_cast), 0);
    CHECK(through<int8_t>(half(-65504), square), 127);
  }
}

// Ones, apart from the first elements; or, if it `fills`, the first element throughout.
template <typename T>
__aicore__ LocalTensor<T> terms(const char* letters, bool fills = false) {
  Duplicate(tile<T>(0), value_for<T>(fills ? letters[0] : 'U'), 512 / sizeof(T));
  drain();
  for (int index = 0; letters[index] != '\0'; ++index) {
    tile<T>(0).SetValue(index, value_for<T>(letters[index]));
  }
  drain();
  return tile<T>(0);
}

// Of the first block, of the first repeat, and of two repeats.
template <typename T, ReduceType kKind>
__attribute__((noinline)) __aicore__ void check_reductions(Checks& checks, int line,
                                                           const LocalTensor<T>& from,
                                                           const double (&expected)[3]) {
  constexpr int kLanes = 256 / sizeof(T);
  ReduceDataBlock<kKind>(tile<T>(1), from, kLanes, 1, 1, 1, 8);
  ReduceRepeat<kKind>(tile<T>(2), from, kLanes, 1, 1, 1, 8);
  if constexpr (kKind == ReduceType::SUM) {
    ReduceSum(tile<T>(3), from, tile<T>(4), kLanes, 2, 8);
  } else if constexpr (kKind == ReduceType::MAX) {
    ReduceMax(tile<T>(3), from, tile<T>(4), 2 * kLanes);
  } else {
    ReduceMin(tile<T>(3), from, tile<T>(4), 2 * kLanes);
  }
  drain();
  for (int scope = 0; scope < 3; ++scope) {
    *checks.next++ = {line, static_cast<double>(tile<T>(1 + scope).GetValue(0)), expected[scope]};
  }
}
#define REDUCTIONS(T, kind, from, ...) \
  check_reductions<T, ReduceType::kind>(checks, __LINE__, from, {__VA_ARGS__})

template <typename T>
__aicore__ void check_unsaturated_reductions(Checks& checks) {
  REDUCTIONS(T, MAX, terms<T>("Iin"), kNan, kNan, kNan);
  REDUCTIONS(T, MAX, terms<T>("Ii"), kInfinity, kInfinity, kInfinity);
  REDUCTIONS(T, MAX, terms<T>("i"), 1, 1, 1);
  REDUCTIONS(T, MIN, terms<T>("in"), kNan, kNan, kNan);
  REDUCTIONS(T, MIN, terms<T>("Ii"), -kInfinity, -kInfinity, -kInfinity);
  REDUCTIONS(T, SUM, terms<T>("Ii"), kNan, kNan, kNan);
  REDUCTIONS(T, SUM, terms<T>("m", true), -kInfinity, -kInfinity, -kInfinity);
}

SCALAR_TEST(Boundaries, OfReductions) {
  check_unsaturated_reductions<half>(checks);
  choose(true);
  check_unsaturated_reductions<float>(checks);
  REDUCTIONS(half, MAX, terms<half>("n"), 0, 0, 1);
  REDUCTIONS(half, MAX, terms<half>("Ii"), 65504, 65504, 65504);
  REDUCTIONS(half, MAX, terms<half>("i", true), -65504, -65504, -65504);
  REDUCTIONS(half, MIN, terms<half>("in"), 0, 0, 0);
  REDUCTIONS(half, MIN, terms<half>("Ii"), -65504, -65504, -65504);
  REDUCTIONS(half, SUM, terms<half>("n"), 14, 126, 254);
  REDUCTIONS(half, SUM, terms<half>("Iin"), 12, 124, 252);
  REDUCTIONS(half, SUM, terms<half>("M", true), 65504, 65504, 65504);
}

SCALAR_TEST(Boundaries, OfIntegers) {
  const auto twice = [](auto to, auto from) { Add(to, from, from, 1); };
  const auto square = [](auto to, auto from) { Mul(to, from, from, 1); };
  CHECK(through<int16_t>(int16_t{INT16_MAX}, twice), -2);
  CHECK(through<int32_t>(INT32_MIN, twice), 0);
  CHECK(through<int32_t>(INT32_MAX, square), 1);
#if SHMSIM_ARCH == 3510
  SetCtrlSpr<53, 53>(1);
  CHECK(through<int16_t>(int16_t{INT16_MAX}, twice), INT16_MAX);
  CHECK(through<int32_t>(INT32_MIN, twice), INT32_MIN);
  CHECK(through<int32_t>(INT32_MIN, square), INT32_MAX);
  CHECK(through<int32_t>(INT32_MAX, [](auto to, auto from) { Mull(to, to[8], from, from, 1); }), 1);
  SetCtrlSpr<59, 59>(1);
  CHECK((cast<uint32_t, RoundMode::CAST_NONE>(int16_t{-5})), 0);
#else
  SetSaturationFlag<SaturationMode::CAST>(false);
#endif
  CHECK(cast<uint8_t>(half(257)), 1);
  CHECK(cast<int8_t>(half(kInfinity)), 127);
  CHECK((cast<int16_t, RoundMode::CAST_NONE>(INT32_MAX)), -1);
}

#if SHMSIM_ARCH == 3510

template <typename T>
__simd_callee__ __ubuf__ T* tile_address(uint32_t index) {
  return reinterpret_cast<__ubuf__ T*>(uint64_t{index} * 1024);
}

// `Step` makes the third tile from the first two.
template <typename To, typename From, typename Step>
__simd_vf__ void in_registers(Step step) {
  Reg::RegTensor<From> a, b;
  Reg::RegTensor<To> out;
  const Reg::MaskReg all = Reg::CreateMask<uint8_t>();
  Reg::LoadAlign(a, tile_address<From>(0));
  Reg::LoadAlign(b, tile_address<From>(1));
  step(out, a, b, all);
  Reg::StoreAlign(tile_address<To>(2), out, all);
}

template <typename To, typename From, typename Step>
__aicore__ void run_in_registers(Step step) {
  asc_vf_call<in_registers<To, From, Step>>(step);
}

#define STEP(...)                                                   \
  [](auto& out, [[maybe_unused]] auto& a, [[maybe_unused]] auto& b, \
     [[maybe_unused]] const Reg::MaskReg& all) { __VA_ARGS__; }
#define REGISTERS(letters, ...) EXPECT_LANES((run_in_registers<T, T>(STEP(__VA_ARGS__))), letters)

template <typename T>
__aicore__ void check_registers(Checks& checks, bool saturates) {
  const Pairs<T> pairs(checks, saturates);
  REGISTERS(EXPONENTIALS, Reg::Exp(out, a, all));
  REGISTERS(LOGARITHMS, Reg::Ln(out, a, all));
  REGISTERS(LOGARITHMS, Reg::Log2(out, a, all));
  REGISTERS(LOGARITHMS, Reg::Log10(out, a, all));
  REGISTERS("M m z Z n i I", Reg::Neg(out, a, all));
  REGISTERS(MAGNITUDES, Reg::Abs(out, a, all));
  REGISTERS(ROOTS, Reg::Sqrt(out, a, all));
  REGISTERS(RECTIFIED, Reg::Relu(out, a, all));
  REGISTERS(SUMS, Reg::Add(out, a, b, all));
  REGISTERS(DIFFERENCES, Reg::Sub(out, a, b, all));
  REGISTERS(PRODUCTS, Reg::Mul(out, a, b, all));
  REGISTERS(QUOTIENTS, Reg::Div(out, a, b, all));
  REGISTERS(MAXIMA, Reg::Max(out, a, b, all));
  REGISTERS(MINIMA, Reg::Min(out, a, b, all));
  REGISTERS(LEAKS, Reg::Prelu(out, a, b, all));
  REGISTERS("ZIMMnII IZMMnII MMZZnII MMZZnII nnnnnnn IIIInnI IIIInIn", Reg::AbsSub(out, a, b, all));
  // Block j of b is eight or sixteen times operand j.
  REGISTERS("m M Z z n I i", Reg::ReduceDataBlock<ReduceType::MAX>(out, b, all));
  REGISTERS("i I Z z n I i", Reg::ReduceDataBlock<ReduceType::SUM>(out, b, all));
  REGISTERS("n", Reg::Reduce<ReduceType::MIN>(out, a, all));
  REGISTERS("i i i i i i i", Reg::Arange(out, -kInfinity));
}

SCALAR_TEST(Boundaries, OfRegisters) {
  for (const bool saturates : {false, true}) {
    check_registers<half>(checks, saturates);
    check_registers<float>(checks, saturates);
  }
}

template <Reg::SatMode kSaturation>
constexpr Reg::CastTrait kTrait{Reg::RegLayout::ZERO, kSaturation, Reg::MaskMergeMode::ZEROING,
                                RoundMode::CAST_RINT};

template <typename To, Reg::SatMode kSaturation, typename From>
__aicore__ float cast_in_register(From value) {
  tile<From>(0).SetValue(0, value);
  drain();
  run_in_registers<To, From>(STEP(Reg::Cast<To, From, kTrait<kSaturation>>(out, a, all)));
  drain();
  return static_cast<float>(tile<To>(2).GetValue(0));
}

SCALAR_TEST(Boundaries, ACastsOwnSaturationCountsOnceBit60IsClear) {
  constexpr auto kSat = Reg::SatMode::SAT, kNoSat = Reg::SatMode::NO_SAT;
  CHECK((cast_in_register<half, kSat>(1e9F)), kInfinity);
  CHECK((cast_in_register<fp8_e4m3fn_t, kSat>(1e9F)), kNan);
  CHECK((cast_in_register<int8_t, kNoSat>(half(65504))), 127);
  choose(true);
  CHECK((cast_in_register<half, kNoSat>(1e9F)), 65504);
  CHECK((cast_in_register<bfloat16_t, kNoSat>(half(kInfinity))), kInfinity);
  CHECK(
      through<half>(half(kInfinity),
                    [](auto to, auto from) { Truncate<half, RoundMode::CAST_RINT>(to, from, 1); }),
      kInfinity);
  SetCtrlSpr<60, 60>(0);
  CHECK((cast_in_register<half, kNoSat>(1e9F)), kInfinity);
  CHECK((cast_in_register<int8_t, kNoSat>(half(65504))), -32);
  CHECK((cast_in_register<float, kSat>(half(kInfinity))), kInfinity);
  CHECK((cast_in_register<fp8_e5m2_t, kSat>(-kInfinity)), -57344);
  CHECK((cast_in_register<fp8_e4m3fn_t, kSat>(kNan)), 0);
  SetCtrlSpr<50, 50>(1);
  CHECK((cast_in_register<fp8_e4m3fn_t, kSat>(kNan)), kNan);
  CHECK((cast_in_register<fp8_e4m3fn_t, kSat>(kInfinity)), 448);
}

#endif

}  // namespace shmsim::test::boundaries
