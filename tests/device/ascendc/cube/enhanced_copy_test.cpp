// The copies of dav-2002, whose one core owns UB, L1 and L0C.
#include <algorithm>
#include <bit>
#include <cmath>

#include "tests/device/ascendc/device_array.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kCount = 1024;
constexpr uint32_t kScaleAddress = 32 * 1024;
constexpr BlockMode kMatrix = BlockMode::BLOCK_MODE_MATRIX;
constexpr BlockMode kVector = BlockMode::BLOCK_MODE_VECTOR;
constexpr uint64_t kSigned = uint64_t{1} << 46;

__global__ __aicore__ void through_l1(int16_t* in, int16_t* out) {
  const LocalTensor<int16_t> l1(TPosition::A1, 0, 2 * kCount);
  const LocalTensor<int16_t> ub(TPosition::CO2, 0, 2 * kCount);
  DataCopy(l1, global(in), kCount / 2);
  DataCopy(l1[kCount / 2], global(in)[kCount / 2], Nd2NzParams(1, 16, 32, 0, 32, 16, 1, 0));
  drain();
  DataCopy(ub, l1, kCount);
  drain();
  DataCopy(l1[kCount], ub, kCount);
  drain();
  DataCopy(ub[kCount], l1[kCount], kCount);
  drain();
  DataCopy(global(out), ub[kCount], kCount);
}

TEST(UnifiedCore, CopiesBetweenGmL1AndUb) {
  const auto values = random_values<int16_t>(kCount, -999, 999);
  auto expected = values;
  for (uint32_t at = 0; at < kCount / 2; ++at) {
    expected[kCount / 2 + at % 32 / 16 * 256 + at / 32 * 16 + at % 16] = values[kCount / 2 + at];
  }
  DeviceArray in(values);
  DeviceArray<int16_t> out(kCount);
  through_l1<<<1, 0, nullptr>>>(in.data(), out.data());
  EXPECT_EQ(out.read(), expected);
}

struct Step {
  DataCopyEnhancedParams how = {kMatrix};
  DataCopyParams bursts = {2, 2, 0, 0};
};

// From UB into L0C and out again. Both start as zeros.
template <typename In, typename Held, typename Out>
__global__ __aicore__ void through_l0c(In* in, uint64_t* scales, Out* out, Step enter, Step leave) {
  const LocalTensor<In> source(TPosition::CO2, 0, kCount);
  const LocalTensor<Held> held(TPosition::CO1, 0, kCount);
  const LocalTensor<Out> result(TPosition::CO2, 8192, 2 * kCount);
  DataCopy(source, global(in), kCount);
  DataCopy(result, global(out), 2 * kCount);
  DataCopy(LocalTensor<uint64_t>(TPosition::CO2, kScaleAddress, 32), global(scales), 32);
  drain();
  DataCopy(held, result.template ReinterpretCast<Held>(), {1, 2, 0, 0}, {kMatrix});
  DataCopy(held[512], result.template ReinterpretCast<Held>(), {1, 2, 0, 0}, {kMatrix});
  drain();
  DataCopy(held, source, enter.bursts, enter.how);
  drain();
  leave.how.deqTensorAddr = kScaleAddress;
  DataCopy(result, held, leave.bursts, leave.how);
  drain();
  DataCopy(global(out), result, 2 * kCount);
}

template <typename In, typename Held, typename Out>
std::vector<double> round_trip(const std::vector<In>& values, Step enter, Step leave,
                               const std::vector<uint64_t>& scales = std::vector<uint64_t>(32)) {
  DeviceArray in(values);
  DeviceArray device_scales(scales);
  DeviceArray<Out> out(2 * kCount);
  through_l0c<In, Held, Out>
      <<<1, 0, nullptr>>>(in.data(), device_scales.data(), out.data(), enter, leave);
  return as_doubles(out.read());
}

// `reference(value, index)` gives each element of a dense result.
template <typename In, typename Held, typename Out, typename Reference>
void expect_converts(DataCopyEnhancedParams how, Reference reference,
                     const std::vector<uint64_t>& scales = std::vector<uint64_t>(32)) {
  const auto values = random_values<In>(kCount, std::is_unsigned_v<In> ? 0 : -2000, 2000);
  std::vector<double> expected(2 * kCount);
  for (uint32_t at = 0; at < kCount; ++at) {
    expected[at] =
        static_cast<float>(static_cast<Out>(reference(static_cast<double>(values[at]), at)));
  }
  EXPECT_EQ((round_trip<In, Held, Out>(values, {}, {how}, scales)), expected);
}

double same(double value, uint32_t) { return value; }
double relu(double value, uint32_t) { return std::max(value, 0.0); }
uint64_t word_of(float scale) { return std::bit_cast<uint32_t>(scale); }
uint32_t scale_index(uint32_t at) { return at / 512 * 16 + at % 16; }

TEST(EnhancedCopy, KeepsOrWidensOrNarrows) {
  expect_converts<half, half, half>({kMatrix}, same);
  expect_converts<uint32_t, uint32_t, uint32_t>({kMatrix}, same);
  expect_converts<half, float, float>({kMatrix}, same);
  expect_converts<float, float, half>({kMatrix}, same);
  expect_converts<int32_t, int32_t, int16_t>({kMatrix}, same);
}

TEST(EnhancedCopy, Rectifies) {
  const DataCopyEnhancedParams how = {kMatrix, DeqScale::DEQ_NONE, 0, 0, true};
  expect_converts<half, half, half>(how, relu);
  expect_converts<float, float, half>(how, relu);
  expect_converts<int32_t, int32_t, int32_t>(how, relu);
}

TEST(EnhancedCopy, ScalesByAHalf) {
  const DataCopyEnhancedParams how = {kMatrix, DeqScale::DEQ, std::bit_cast<uint16_t>(half(0.75))};
  const auto scaled = [](double value, uint32_t) { return value * 0.75; };
  expect_converts<half, half, half>(how, scaled);
  expect_converts<int32_t, int32_t, half>(how, scaled);
}

TEST(EnhancedCopy, DequantisesToSixteenBits) {
  const uint64_t shift_by_3 = uint64_t{2} << 32;
  expect_converts<int32_t, int32_t, half>(
      {kMatrix, DeqScale::DEQ16, word_of(0.375F), 0, true},
      [](double value, uint32_t) { return relu(value, 0) * 0.375; });
  expect_converts<int32_t, int32_t, half>(
      {kMatrix, DeqScale::DEQ16, word_of(3) | shift_by_3 | uint64_t{1} << 36},
      [](double value, uint32_t) { return std::floor(value / 8) * 3; });
  expect_converts<int32_t, int32_t, int16_t>(
      {kMatrix, DeqScale::DEQ16, shift_by_3},
      [](double value, uint32_t) { return std::floor(value / 8); });
}

TEST(EnhancedCopy, DequantisesToBytesWithAnOffset) {
  const uint64_t minus_5 = uint64_t{512 - 5} << 37;
  expect_converts<int32_t, int32_t, int8_t>(
      {kMatrix, DeqScale::DEQ8, word_of(0.125F) | minus_5 | kSigned, 2},
      [](double value, uint32_t) {
        return std::clamp(std::nearbyint(value / 8) - 5, -128.0, 127.0);
      });
  expect_converts<int32_t, int32_t, uint8_t>(
      {kMatrix, DeqScale::DEQ8, word_of(0.25F), 2, true},
      [](double value, uint32_t) { return std::clamp(std::nearbyint(value / 4), 0.0, 255.0); });
}

TEST(EnhancedCopy, TakesAScaleForEachColumnOfEachBurst) {
  std::vector<uint64_t> scales;
  for (int index = 0; index < 32; ++index) {
    scales.push_back(word_of(static_cast<float>(index + 1) / 64));
  }
  const auto scaled = [](double value, uint32_t at) { return value * (scale_index(at) + 1) / 64; };
  expect_converts<int32_t, int32_t, half>({kMatrix, DeqScale::VDEQ16}, scaled, scales);
  expect_converts<int32_t, int32_t, uint8_t>(
      {kMatrix, DeqScale::VDEQ8, 0, 2},
      [&](double value, uint32_t at) {
        return std::clamp(std::nearbyint(scaled(value, at)), 0.0, 255.0);
      },
      scales);
}

TEST(EnhancedCopy, StoresBytesInOneHalfOfEachBlock) {
  const auto values = random_values<int32_t>(kCount, 1, 200);
  std::vector<double> expected(2 * kCount);
  for (uint32_t at = 0; at < kCount; ++at) {
    expected[at / 16 * 32 + 16 + at % 16] = values[at];
  }
  EXPECT_EQ((round_trip<int32_t, int32_t, uint8_t>(values, {},
                                                   {{kMatrix, DeqScale::DEQ8, word_of(1), 1}})),
            expected);
}

TEST(EnhancedCopy, GivesEachVectorATileOfL0c) {
  const auto values = random_values<float>(kCount, 1, 999);
  std::vector<double> spread(2 * kCount);
  std::vector<double> gathered(2 * kCount);
  for (int tile = 0; tile < 4; ++tile) {
    std::copy_n(&values[16 * tile], 16, &spread[256 * tile]);
  }
  std::copy_n(&values[0], 16, &gathered[0]);
  std::copy_n(&values[512], 16, &gathered[24]);
  EXPECT_EQ((round_trip<float, float, float>(values, {{kVector}}, {})), spread);
  EXPECT_EQ((round_trip<float, float, float>(values, {}, {{kVector}, {2, 1, 1, 1}})), gathered);
}

}  // namespace
}  // namespace shmsim::test
