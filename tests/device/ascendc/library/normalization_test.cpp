// Normalisation, its gradients, and Welford's running moments.
#include "tests/device/ascendc/library/bench.h"

namespace shmsim::test {
namespace {

constexpr double kEpsilon = 0.125;

struct Spread {
  Spread(size_t count, const std::function<double(size_t)>& value_at)
      : mean(sum_of(count, value_at) / static_cast<double>(count)),
        variance(sum_of(count, [&](size_t at) { return std::pow(value_at(at), 2); }) /
                     static_cast<double>(count) -
                 mean * mean) {}
  double inverse() const { return std::pow(variance + kEpsilon, -0.5); }
  double unit(double value) const { return (value - mean) * inverse(); }

  double mean;
  double variance;
};

// Of rows of 27 elements, padded to 32.
Spread spread_of_row(const Doubles& x, size_t row) {
  return {27, [&](size_t at) { return x[row * 32 + at]; }};
}

struct Tilings {
  LayerNormTiling layer;
  LayerNormSeparateTiling rows;
  RmsNormTiling rms;
  DeepNormTiling deep;
  BatchNormTiling batch;
  GroupNormTiling group;
  LayerNormGradTiling gradient;
  LayerNormGradBetaTiling parameters;
};

Tilings tilings_for(uint32_t bytes) {
  const TensorShape padded({2, 3, 32});
  const TensorShape original({2, 3, 27});
  const TensorShape both({2, 3, 32, 27});
  Tilings all;
  GetLayerNormNDTilingInfo(both, 512, bytes, false, all.layer);
  GetLayerNormNDTilingInfo(TensorShape({6, 27}), 512, bytes, false, true, all.rows);
  EXPECT_TRUE(GetRmsNormTilingInfo(padded, original, 512, bytes, all.rms));
  EXPECT_TRUE(GetDeepNormTilingInfo(padded, original, 512, bytes, false, false, all.deep));
  EXPECT_TRUE(GetBatchNormNDTilingInfo(padded, padded, 512, bytes, false, all.batch));
  GetGroupNormNDTilingInfo(TensorShape({1, 6, 3, 9}), 512, bytes, false, 2, all.group);
  GetLayerNormGradNDTilingInfo(both, 512, bytes, false, all.gradient);
  GetLayerNormGradBetaNDTilingInfo(both, 512, bytes, false, all.parameters);
  return all;
}

template <typename T>
struct Normalized {
  __aicore__ static LocalTensor<T> t(uint32_t index) { return slot<T>(index); }
  __aicore__ static void run(Tilings& given) {
    const T epsilon = kEpsilon;
    LayerNorm(t(4), t(5), t(6), t(0), t(1), t(2), scratch(512), epsilon, given.layer);
    RmsNorm(t(7), t(0), t(1), epsilon, given.rms);
    DeepNorm(t(8), t(11), t(11)[64], t(0), t(3), t(2), t(1), T(2), epsilon, given.deep);
    BatchNorm(t(9), t(11)[128], t(11)[256], t(0), t(1), t(2), epsilon, given.batch);
    GroupNorm(t(10), t(11)[384], t(11)[448], t(0), t(1), t(2), epsilon, given.group);
  }
};

template <typename T>
void expect_normalized() {
  Bench bench;
  const Doubles x = bench.put<T>(0, 192, -3, 9);
  const Doubles gamma = bench.put<T>(1, 32, 1, 2);
  const Doubles beta = bench.put<T>(2, 32, -1, 1);
  const Doubles gx = bench.put<T>(3, 192, -3, 3);
  bench.run<Normalized<T>>(tilings_for(sizeof(T)));
  const auto layer_norm = [&](const Doubles& values, size_t at) {
    return spread_of_row(values, at / 32).unit(values[at]) * gamma[at % 32] + beta[at % 32];
  };
  bench.expect<T>(4, 192, [&](size_t at) { return layer_norm(x, at); });
  bench.expect<T>(5, 6, [&](size_t row) { return spread_of_row(x, row).mean; });
  bench.expect<T>(6, 6, [&](size_t row) { return spread_of_row(x, row).variance; });
  bench.expect<T>(7, 192, [&](size_t at) {
    const Spread row = spread_of_row(x, at / 32);
    return x[at] * gamma[at % 32] / std::sqrt(row.variance + row.mean * row.mean + kEpsilon);
  });
  const Doubles deep = tabulate(192, [&](size_t at) { return 2 * x[at] + gx[at]; });
  bench.expect<T>(8, 192, [&](size_t at) { return layer_norm(deep, at); });
  bench.expect<T>(9, 192, [&](size_t at) {
    const Spread column(2, [&](size_t row) { return x[row * 96 + at % 96]; });
    return column.unit(x[at]) * gamma[at / 96] + beta[at / 96];
  });
  bench.expect<T>(10, 192, [&](size_t at) {
    const Spread group(81,
                       [&](size_t each) { return x[at / 96 * 96 + each / 27 * 32 + each % 27]; });
    return group.unit(x[at]) * gamma[at / 32] + beta[at / 32];
  });
}

TEST(Normalization, OfFloatsIsWithinOneUnit) { expect_normalized<float>(); }
TEST(Normalization, OfHalvesIsWithinOneUnit) { expect_normalized<half>(); }

constexpr LayerNormConfig kNoBeta{true};
BENCH_KERNEL(OfRows, LayerNorm<float, half, false, kNoBeta>(h(4), f(5), f(6), h(0), f(1), f(2),
                                                            kEpsilon, {6, 27, 32}, given.rows);
             Normalize<float, half, false, NLCFG_NOGAMMA>(h(7), f(8), f(3), f(3)[8], h(0), f(1),
                                                          f(2), scratch(), kEpsilon, {6, 27, 32}););

TEST(Normalization, OfRowsLeavesOutWhatItsConfigurationSays) {
  Bench bench;
  const Doubles x = bench.put<half>(0, 192, -3, 9);
  const Doubles gamma = bench.put<float>(1, 32, 1, 2);
  const Doubles beta = bench.put<float>(2, 32, -1, 1);
  const Doubles given = bench.put<float>(3, 16, 1, 3);
  bench.run<OfRows>(tilings_for(sizeof(half)));
  bench.expect<half>(
      4, 192, [&](size_t at) { return spread_of_row(x, at / 32).unit(x[at]) * gamma[at % 32]; });
  bench.expect<float>(6, 6, [&](size_t row) { return spread_of_row(x, row).inverse(); });
  const auto inverse = [&](size_t row) { return 1 / std::sqrt(given[8 + row] + kEpsilon); };
  bench.expect<half>(7, 192, [&](size_t at) {
    return (x[at] - given[at / 32]) * inverse(at / 32) + beta[at % 32];
  });
  bench.expect<float>(8, 6, inverse);
}

BENCH_KERNEL(Gradients,
             LayerNormGrad(f(5), f(6), f(2), f(0), f(4), f(3), f(1), kEpsilon, given.gradient);
             LayerNormGradBeta(f(7), f(8), f(6), f(2), given.parameters););

TEST(Normalization, HasTheGradientThatDifferencesGive) {
  Bench bench;
  Doubles x = bench.put<float>(0, 192, -3, 9);
  const Doubles gamma = bench.put<float>(1, 32, 1, 2);
  const Doubles dy = bench.put<float>(2, 192, -1, 1);
  bench.put<float>(3, tabulate(6, [&](size_t row) { return spread_of_row(x, row).mean; }));
  bench.put<float>(4, tabulate(6, [&](size_t row) { return spread_of_row(x, row).variance; }));
  bench.run<Gradients>(tilings_for(sizeof(float)));
  const auto loss_with = [&](size_t moved, double step) {
    Doubles near = x;
    near[moved] += step;
    const size_t first = moved / 32 * 32;
    const Spread row = spread_of_row(near, moved / 32);
    return sum_of(
        27, [&](size_t at) { return row.unit(near[first + at]) * gamma[at] * dy[first + at]; });
  };
  const Doubles dx = bench.get<float>(5, 192);
  for (size_t at = 0; at < 192; at += at % 32 == 26 ? 6 : 1) {
    // The moments that the call gets are rounded to floats.
    EXPECT_NEAR(dx[at], (loss_with(at, 1e-4) - loss_with(at, -1e-4)) / 2e-4, 2e-7) << at;
  }
  const Doubles unit = bench.get<float>(6, 192);
  EXPECT_NEAR(unit[40], spread_of_row(x, 1).unit(x[40]), 2e-7);
  bench.expect<float>(7, 27, [&](size_t at) {
    return sum_of(6, [&](size_t row) { return dy[row * 32 + at] * unit[row * 32 + at]; });
  });
  bench.expect<float>(
      8, 27, [&](size_t at) { return sum_of(6, [&](size_t row) { return dy[row * 32 + at]; }); });
}

constexpr WelfordUpdateConfig kKeepsRest{true};
BENCH_KERNEL(
    Running,
    for (uint32_t part = 0; part < 4; ++part) {
      const uint32_t from = part % 2 == 0 ? 1 : 3;
      WelfordUpdate<float, float, false, kKeepsRest>(
          f(4 - from), f(5 - from), f(from), f(from + 1), f(0)[16 * part],
          {1, 16, part < 3 ? 16U : 5U, 1.0F / (part + 1)});
      if (part == 1) {
        WelfordFinalize(f(6), f(6)[8], f(1), f(2), {2, 16, 0, 0, 0, 0, 1.0F / 16, 1.0F / 32});
      }
    } WelfordFinalize(f(7), f(7)[8], f(1), f(2), {4, 16, 4, 5, 3, 11, 1.0F / 16, 1.0F / 53});
    WelfordFinalize(f(8), f(8)[8], f(1), f(2), slot<int32_t>(5), scratch(),
                    {4, 16, 0, 0, 0, 0, 1.0F / 16, 1.0F / 53}););

TEST(Normalization, ByWelfordsMethodFindsTheMomentsOfTheWhole) {
  Bench bench;
  const Doubles x = bench.put<float>(0, 53, 1, 9);
  bench.put<int32_t>(5, tabulate(16, [](size_t lane) { return lane < 5 ? 4 : 3; }));
  bench.run<Running>();
  for (const uint32_t result : {6, 7, 8}) {
    const Spread whole(result == 6 ? 32 : 53, [&](size_t at) { return x[at]; });
    // A unit for each of the four updates.
    bench.expect<float>(
        result, 9, [&](size_t at) { return at == 0   ? whole.mean
                                           : at == 8 ? whole.variance
                                                     : 0; },
        4);
  }
}

}  // namespace
}  // namespace shmsim::test
