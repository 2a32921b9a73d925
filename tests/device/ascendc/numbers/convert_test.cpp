#include "device/ascendc/numbers/convert.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>
#include <vector>

namespace shmsim {
namespace {

using enum ElementType;
using enum Rounding;

TEST(Numbers, CodesHaveTheirDocumentedValues) {
  const struct {
    ElementType type;
    std::uint64_t bits;
    double value;
  } cases[] = {
      {float16, 0x3F00, 1.75},
      {float16, 0x7BFF, 65504},
      {float16, 0x8001, -0x1p-24},
      {float16, 0xFC00, -INFINITY},
      {bfloat16, 0x3FE0, 1.75},
      {bfloat16, 0x7F7F, 0x1.FEp127},
      {float8_e4m3, 0x7E, 448},
      {float8_e4m3, 0x81, -0x1p-9},
      {float8_e5m2, 0x7B, 57344},
      {float8_e5m2, 0x7C, INFINITY},
      {float8_e8m0, 0, 0x1p-127},
      {float8_e8m0, 0xFE, 0x1p127},
      {float4_e2m1, 0xF, -6},
      {float4_e2m1, 1, 0.5},
      {float4_e1m2, 7, 1.75},
      {float4_e1m2, 1, 0.25},
      {hifloat8, 0b0'01'01'110, 14},
      {hifloat8, 0b0'0001'000, 1},
      {hifloat8, 0b1'001'1'100, -0.75},
      {hifloat8, 1, 0x1p-22},
      {hifloat8, 0x6E, 32768},
      {hifloat8, 0x6F, INFINITY},
      {int4, 8, -8},
      {int64, ~0ULL, -1},
      {float64, 0x3FF8ULL << 48, 1.5},
  };
  for (const auto& [type, bits, value] : cases) {
    EXPECT_EQ(value_of(type, bits), value) << name_of(type) << " " << bits;
    EXPECT_EQ(round_to(type, value), bits) << name_of(type) << " " << value;
  }
  EXPECT_TRUE(std::isnan(value_of(hifloat8, 0x80)));
  EXPECT_TRUE(std::isnan(value_of(float8_e4m3, 0xFF)));
}

TEST(Numbers, HalvesAgreeWithTheCompiler) {
  for (std::uint16_t bits = 0; bits <= 0x7C00; ++bits) {
    ASSERT_EQ(value_of(float16, bits), static_cast<float>(std::bit_cast<half>(bits))) << bits;
  }
}

// The reference never takes a float apart: it chooses between two neighbours in a sorted list.
TEST(Numbers, EveryGapRoundsAsItsModeSays) {
  for (const ElementType type :
       {float16, bfloat16, float8_e4m3, float8_e5m2, hifloat8, float4_e2m1, float4_e1m2}) {
    std::map<long double, std::uint64_t> codes;
    for (std::uint64_t bits = 0; bits < 1U << (bits_of(type) - 1); ++bits) {
      if (std::isfinite(value_of(type, bits))) {
        codes[value_of(type, bits)] = bits;
      }
    }
    for (auto low = codes.begin(), high = std::next(low); high != codes.end(); ++low, ++high) {
      const long double a = low->first;
      const long double b = high->first;
      const auto rounded = [&](long double fraction, Rounding mode, int sign = 1) {
        return sign * value_of(type, round_to(type, sign * (a + fraction * (b - a)), mode));
      };
      const bool even_below = low->second % 2 == 0;
      const bool agrees =
          rounded(0.49, nearest_even) == a && rounded(0.51, nearest_even, -1) == b &&
          rounded(0.49, nearest_away) == a && rounded(0.5, nearest_away) == b &&
          rounded(0.5, nearest_away, -1) == b && rounded(0.9, down) == a &&
          rounded(0.1, down, -1) == b && rounded(0.1, up) == b && rounded(0.9, up, -1) == a &&
          rounded(0.9, toward_zero, -1) == a && rounded(0, up) == a && rounded(0, odd) == a;
      // hifloat8 has no rounding by parity.
      const bool parity_agrees =
          type == hifloat8 || (rounded(0.5, nearest_even) == (even_below ? a : b) &&
                               rounded(0.3, odd) == (even_below ? b : a));
      ASSERT_TRUE(agrees && parity_agrees) << name_of(type) << " between " << a << " and " << b;
    }
  }
}

TEST(Numbers, OverflowFollowsTheMode) {
  const struct {
    ElementType type;
    double value;
    std::uint64_t wrapped, saturated, saturated_unless_nan;
  } cases[] = {
      {float16, 65520, 0x7C00, 0x7BFF, 0x7BFF},
      {float16, -INFINITY, 0xFC00, 0xFBFF, 0xFBFF},
      {float16, NAN, 0x7FFF, 0, 0x7FFF},
      {float8_e4m3, 465, 0x7F, 0x7E, 0x7E},
      {float8_e4m3, 464, 0x7E, 0x7E, 0x7E},
      {hifloat8, 1e5, 0x6F, 0x6E, 0x6E},
      {float4_e2m1, -100, 0xF, 0xF, 0xF},
      {uint8, 257, 1, 255, 255},
      {uint8, -1, 255, 0, 0},
      {int4, 9, 9, 7, 7},
      {int32, NAN, 0, 0, 0},
      {int16, -INFINITY, 0x8000, 0x8000, 0x8000},
  };
  for (const auto& [type, value, wrapped, saturated, saturated_unless_nan] : cases) {
    SCOPED_TRACE(testing::Message() << name_of(type) << " " << value);
    EXPECT_EQ(round_to(type, value, nearest_even, Overflow::wrap), wrapped);
    EXPECT_EQ(round_to(type, value, nearest_even, Overflow::saturate), saturated);
    EXPECT_EQ(round_to(type, value, nearest_even, Overflow::saturate_keeping_nan),
              saturated_unless_nan);
  }
}

TEST(Numbers, HybridRoundingTakesItsThresholdFromTheLowBits) {
  const Conversion conversion{hifloat8, float32, hybrid};
  const auto rounded = [&](float value, std::uint32_t low_bits) {
    return value_of(hifloat8, conversion(std::bit_cast<std::uint32_t>(value) | low_bits));
  };
  EXPECT_EQ(rounded(17, 0x0001), 20);  // A quarter of the way from 16 to 20.
  EXPECT_EQ(rounded(17, 0x3000), 16);
  EXPECT_EQ(rounded(1.03125, 0x0001), 1);  // Near 1 it is the nearest.
}

TEST(Numbers, ShortCutsForArraysGiveTheExactBits) {
  constexpr std::size_t kCount = 1031;
  std::mt19937_64 random(1);
  for (const ElementType from :
       {int8, uint8, int16, int32, uint32, int64, float16, bfloat16, float32}) {
    std::vector<std::byte> source(8 * kCount);
    for (std::size_t index = 0; index < kCount; ++index) {
      // Few significant bits make ties, at every scale down to the subnormal halves.
      const long double tidy = std::ldexp(static_cast<int>(random() % 8192) - 4096,
                                          static_cast<int>(random() % 48) - 38);
      const long double special[] = {INFINITY, -INFINITY, NAN, 65520, 0x1p31, 127.5, -0.5};
      store_element(from, source.data(), index,
                    index < std::size(special) ? round_to(from, special[index])
                    : index % 2                ? random()
                                               : round_to(from, tidy));
    }
    for (const ElementType to : {int8, uint16, int32, int64, float16, bfloat16, float32}) {
      for (const Rounding rounding : {nearest_even, nearest_away, down, up, toward_zero}) {
        for (const Overflow overflow :
             {Overflow::wrap, Overflow::saturate, Overflow::saturate_keeping_nan}) {
          const Conversion conversion{to, from, rounding, overflow};
          std::vector<std::byte> result(8 * kCount);
          convert(conversion, result.data(), source.data(), kCount);
          for (std::size_t index = 0; index < kCount; ++index) {
            const std::uint64_t given = load_element(from, source.data(), index);
            const std::uint64_t found = load_element(to, result.data(), index);
            if (found != conversion(given) &&
                !(std::isnan(value_of(to, found)) && std::isnan(value_of(to, conversion(given))))) {
              FAIL() << name_of(from) << " " << given << " became " << name_of(to) << " " << found
                     << " in modes " << static_cast<int>(rounding) << " and "
                     << static_cast<int>(overflow);
            }
          }
        }
      }
    }
  }
}

TEST(Numbers, TheTypesBehaveLikeNumbers) {
  volatile float third = 1.0F / 3;
  EXPECT_EQ(static_cast<float>(static_cast<bfloat16_t>(third)), 0x1.56p-2F);
  EXPECT_EQ(static_cast<float>(static_cast<bfloat16_t>(double{third})), 0x1.56p-2F);
  EXPECT_EQ(fp8_e5m2_t(third) * 2, 0.625F);
  EXPECT_EQ(int4b_t(-3) + 1, -2);
}

}  // namespace
}  // namespace shmsim
