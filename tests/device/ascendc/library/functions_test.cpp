// Functions of single elements.
#include "tests/device/ascendc/library/bench.h"

namespace shmsim::test {
namespace {

constexpr uint32_t kCount = 200;

double tanh_gelu(double x) {
  return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * std::pow(x, 3))));
}

double slope_of_log_gamma(long double x) {
  constexpr long double kStep = 1e-7L;
  return static_cast<double>((lgammal(x + kStep) - lgammal(x - kStep)) / (2 * kStep));
}

double clipped_gelu(double x) {
  const double curve = -0.1444 * std::pow(std::fmin(0.7071 * std::abs(x), 1.769) - 1.769, 2) + 0.5;
  return x * (x < 0 ? 0.5 - curve : 0.5 + curve);
}

double exp_to_cubes(double x) {
  const double part = x - std::floor(x);
  return std::exp(x - part) * (1 + part + part * part / 2 + part * part * part / 6);
}

// The range of x and y, the reference, and the call.
// clang-format off
#define FUNCTIONS(X)                                                                    \
  X(-100, 100, std::sin(x), Sin(out, a))                                                \
  X(-100, 100, std::cos(x), Cos(out, a, scratch()))                                     \
  X(-9, 9, std::sin(x) / std::cos(x), Tan(out, a, kCount))                              \
  X(-1, 1, std::asin(x), Asin(out, a, scratch(), kCount))                               \
  X(-1, 1, std::acos(x), Acos(out, a))                                                  \
  X(-9, 9, std::atan(x), Atan(out, a))                                                  \
  X(-9, 9, (std::exp(x) - std::exp(-x)) / 2, Sinh(out, a))                              \
  X(-9, 9, (std::exp(x) + std::exp(-x)) / 2, Cosh(out, a))                              \
  X(-9, 9, std::tanh(x), Tanh(out, a))                                                  \
  X(-9, 9, std::log(x + std::sqrt(x * x + 1)), Asinh(out, a))                           \
  X(1, 99, std::log(x + std::sqrt(x * x - 1)), Acosh(out, a))                           \
  X(-0.99, 0.99, std::log((1 + x) / (1 - x)) / 2, Atanh(out, a))                        \
  X(-3, 3, std::erf(x), Erf(out, a))                                                    \
  X(-3, 3, 1 - std::erf(x), Erfc(out, a))                                               \
  X(0.1, 30, std::log(std::tgamma(x)), Lgamma(out, a, kCount))                          \
  X(0.1, 30, slope_of_log_gamma(x), Digamma(out, a, kCount))                            \
  X(-1.9, -1.1, slope_of_log_gamma(x), Digamma(out, a, scratch(), kCount))              \
  X(0.1, 99, std::log(x), Log(out, a))                                                  \
  X(0.1, 99, std::log(x) / M_LN2, Log2(out, a))                                         \
  X(0.1, 99, std::log(x) / M_LN10, Log10(out, a))                                       \
  X(-9, 9, std::exp(x), Exp<T, 15>(out, a, kCount))                                     \
  X(-9, 9, exp_to_cubes(x), Exp<T, 3>(out, a, scratch(), kCount))                       \
  X(-9, 9, std::floor(x), Floor(out, a, kCount))                                        \
  X(-9, 9, std::ceil(x), Ceil(out, a, kCount))                                          \
  X(-999, 999, x - std::remainder(x, 1), Round(out, a, kCount))                         \
  X(-9, 9, static_cast<int>(x), Trunc(out, a))                                          \
  X(-9, 9, std::fmod(x, 1), Frac(out, a))                                               \
  X(-9, 9, x / std::abs(x), Sign(out, a))                                               \
  X(0.1, 5, std::exp(y * std::log(x)), Power(out, a, b))                                \
  X(-5, 5, x * x * x, Power(out, a, T(3)))                                              \
  X(-5, 5, std::exp2(y), Power(out, T(2), b, scratch()))                                \
  X(-9, 9, x - std::trunc(x / y) * y, Fmod(out, a, b))                                  \
  X(-9, 9, std::fmin(x, 2), ClampMax(out, a, T(2), kCount))                             \
  X(-9, 9, std::fmax(x, 2), ClampMin(out, a, scratch(), T(2), kCount))                  \
  X(-9, 9, 3 * x + y, Adds(out, b, T(0), kCount); Axpy(out, a, T(3), scratch(), kCount)) \
  X(-9, 9, (1 + std::tanh(x / 2)) / 2, Sigmoid(out, a))                                 \
  X(-9, 9, x / (1 + std::exp(-x)), Silu(out, a, kCount))                                \
  X(-9, 9, x / (1 + std::exp(-2 * x)), Swish(out, a, kCount, T(2)))                     \
  X(-4, 4, tanh_gelu(x), Gelu<T, true, false>(out, a, kCount))                          \
  X(-9, 9, x / (1 + std::exp(-1.702 * x)), FasterGelu(out, a, kCount))                  \
  X(-4, 4, clipped_gelu(x), FasterGeluV2(out, a, kCount))                               \
  X(-4, 4, x * tanh_gelu(y), GeGLU(out, a, b))                                          \
  X(-9, 9, x * y / (1 + std::exp(-y / 2)), SwiGLU(out, a, b, 0.5F))                     \
  X(-9, 9, y > 0 ? x * y : 0, ReGlu(out, a, b, kCount))
// clang-format on

template <typename T>
struct Function {
  __aicore__ static void run(int chosen) {
    const LocalTensor<T> a = slot<T>(0, kCount);
    const LocalTensor<T> b = slot<T>(1, kCount);
    const LocalTensor<T> out = slot<T>(2);
#define CALL(low, high, reference, ...) \
  if (chosen-- == 0) {                  \
    __VA_ARGS__;                        \
  }
    FUNCTIONS(CALL)
#undef CALL
  }
};

struct Formula {
  const char* call;
  double low;
  double high;
  double (*reference)(double, double);
};
#define FORMULA(low, high, reference, ...) \
  {#__VA_ARGS__, low, high,                \
   []([[maybe_unused]] double x, [[maybe_unused]] double y) -> double { return reference; }},
const Formula kFormulas[] = {FUNCTIONS(FORMULA)};

template <typename T>
void expect_formulas() {
  int index = 0;
  for (const Formula& formula : kFormulas) {
    SCOPED_TRACE(formula.call);
    Bench bench;
    const Doubles x = bench.put<T>(0, kCount, formula.low, formula.high);
    const Doubles y = bench.put<T>(1, kCount, formula.low, formula.high);
    bench.run<Function<T>>(index++);
    bench.expect<T>(2, kCount + 8,
                    [&](size_t at) { return at < kCount ? formula.reference(x[at], y[at]) : 0; });
  }
}

TEST(Functions, OfFloatsAreWithinOneUnit) { expect_formulas<float>(); }
TEST(Functions, OfHalvesAreWithinOneUnit) { expect_formulas<half>(); }

BENCH_KERNEL(Overflowing, AscendCUtils::SetOverflow(0); Cosh(h(1), h(0), 1);
             AscendCUtils::SetOverflow(1); Cosh(h(2), h(0), 1););

TEST(Functions, SaturateIfTheCoreDoes) {
  Bench bench;
  bench.put<half>(0, {20});
  bench.run<Overflowing>();
  EXPECT_EQ(bench.get<half>(1, 1)[0], 65504);
  EXPECT_EQ(bench.get<half>(2, 1)[0], INFINITY);
}

BENCH_KERNEL(OfIntegers, Power(slot<int32_t>(2), slot<int32_t>(0), slot<int32_t>(1), 6);
             Xor(slot<int16_t>(5), slot<int16_t>(3), slot<int16_t>(4), 64);
             ReduceXorSum(slot<int16_t>(6), slot<int16_t>(3), slot<int16_t>(4), 64););

TEST(Functions, OfIntegersAreExact) {
  Bench bench;
  bench.put<int32_t>(0, {3, -2, -1, 5, 0, 1});
  bench.put<int32_t>(1, {19, 5, -3, -1, 0, -2});
  const Doubles x = bench.put<int16_t>(3, 64, -300, 300);
  const Doubles y = bench.put<int16_t>(4, 64, -300, 300);
  bench.run<OfIntegers>();
  EXPECT_EQ(bench.get<int32_t>(2, 6), (Doubles{1162261467, -32, -1, 0, 1, 1}));
  const auto xor_at = [&](size_t at) { return static_cast<int>(x[at]) ^ static_cast<int>(y[at]); };
  bench.expect<int16_t>(5, 64, xor_at);
  bench.expect<int16_t>(6, 1, [&](size_t) { return sum_of(64, xor_at); });
}

}  // namespace
}  // namespace shmsim::test
