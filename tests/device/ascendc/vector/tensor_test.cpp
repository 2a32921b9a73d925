#include <bit>
#include <numeric>
#include <vector>

#include "tests/device/ascendc/vector/reference.h"

namespace shmsim::test {
namespace {

using std::int16_t, std::int8_t, std::uint16_t, std::uint32_t, std::uint8_t;

float as_half(float value) { return static_cast<float>(static_cast<half>(value)); }

IMAGE_TEST(Tensors, float_arithmetic) {
  float* out = image.at<float>(kOut);
  set(out, 131, [&](int i) { return a[i] + b[i]; });
  set(out + 136, 77, [&](int i) { return a[i] - b[i]; });
  set(out + 216, 77, [&](int i) { return a[i] * b[i]; });
  set(out + 296, 77, [&](int i) { return a[i] / b[i]; });
  set(out + 376, 77, [&](int i) { return std::max(a[i], b[i]); });
  set(out + 456, 77, [&](int i) { return std::min(a[i], 3.0F); });
  set(out + 536, 77, [&](int i) { return std::fabs(a[i]); });
  set(out + 616, 77, [&](int i) { return std::sqrt(std::fabs(a[i])); });
  set(out + 696, 77, [&](int i) { return a[i] < 0 ? a[i] / 4 : a[i]; });
  set(out + 776, 77, [&](int i) { return std::fdim(a[i], b[i]); });
  set(out + 856, 500, [&](int i) { return a[i] * 1.5F; });
  set(b, 77, [&](int i) { return static_cast<float>(3.0 * a[i]) + b[i]; });
}

// Each reference is exact in double, and rounds once.
IMAGE_TEST(Tensors, half_arithmetic) {
  const auto x = [&](int i) { return static_cast<double>(ha[i]); };
  const auto y = [&](int i) { return static_cast<double>(hb[i]); };
  set(image.at<half>(kOut), 999, [&](int i) { return x(i) + y(i); });
  set(image.at<half>(kOut + 1), 1024, [&](int i) { return x(i) * y(i); });
  set(image.at<half>(kOut + 2), 999, [&](int i) { return x(i) / y(i); });
  set(image.at<half>(kOut + 3), 999, [&](int i) { return x(i) * 2000; });
  set(image.at<half>(kOut + 4), 999,
      [&](int i) { return std::clamp(x(i) * 2000, -65504.0, 65504.0); });
  set(hb, 999, [&](int i) { return x(i) * y(i) + x(i); });
}

IMAGE_TEST(Tensors, integer_arithmetic) {
  const int16_t* bits = image.at<int16_t>(kBits);
  set(image.at<int16_t>(kOut), 300, [&](int i) { return bits[i] * bits[i + 16]; });
  set(image.at<int>(kOut + 1), 300, [&](int i) { return ints[i] - 7; });
  set(image.at<int16_t>(kOut + 2), 256, [&](int i) { return (bits[i] + 4) >> 3; });
  set(image.at<uint32_t>(kOut + 3), 300, [&](int i) { return image.at<uint32_t>(kBits)[i] << 5; });
  set(image.at<int16_t>(kOut + 4), 300, [&](int i) { return bits[i] & bits[i + 16]; });
  set(image.at<int16_t>(kOut + 5), 300, [&](int i) { return ~bits[i]; });
  set(image.at<int>(kOut + 6), 300, [&](int i) { return i - 5; });
}

IMAGE_TEST(Tensors, masks_and_strides) {
  for (int repeat = 0; repeat < 3; ++repeat) {
    for (int lane = 0; lane < 21; ++lane) {
      image.at<float>(kOut)[128 * repeat + lane / 8 * 16 + lane % 8] =
          a[64 * repeat + lane] + b[8 * repeat + lane % 8];
    }
  }
  for (int lane = 0; lane < 128; lane += 3) {
    image.at<half>(kOut + 1)[lane] = image.at<half>(kOut + 1)[144 + lane] = 7;
  }
  for (int i = 0; i < 150; ++i) {
    image.at<float>(kOut + 2)[i / 64 * 80 + i % 64] = a[i] + 1;
  }
  set(image.at<float>(kOut + 3), 5, [&](int i) { return std::fabs(a[i]); });
  set(image.at<float>(kOut + 4), 128, [&](int i) { return a[i / 64 * 8 + i % 8]; });
  for (int i = 64; i < 512; ++i) {
    b[i % 64] = std::max(b[i % 64], b[i]);
  }
}

IMAGE_TEST(Tensors, casts) {
  set(image.at<half>(kOut), 333, [&](int i) { return a[i]; });
  set(image.at<int>(kOut + 1), 333, [&](int i) { return std::floor(a[i]); });
  set(image.at<uint16_t>(kOut + 2), 333,
      [&](int i) { return std::bit_cast<uint32_t>(a[i]) >> 16; });
  set(image.at<float>(kOut + 3), 40, [&](int i) { return ha[i]; });
  set(image.at<float>(kOut + 3) + 64, 40, [&](int i) { return ha[64 + i]; });
  const auto nibble = [&](int i) {
    return std::clamp(static_cast<int>(std::ceil(static_cast<float>(ha[i]))), -8, 7) & 0xF;
  };
  set(image.at<uint8_t>(kOut + 4), 167,
      [&](int i) { return nibble(2 * i) | nibble(2 * i + 1) << 4; });
  set(image.at<float>(kOut + 5), 333, [&](int i) { return std::round(a[i]); });
  Image before = image;
  set(image.at<half>(kInts), 333, [&](int i) { return before.at<int>(kInts)[i] / 2.0; });
}

IMAGE_TEST(Tensors, quantization) {
  const auto x = [&](int i) { return static_cast<float>(ha[i]); };
  set(image.at<int8_t>(kOut), 500, [&](int i) { return to_int8(as_half(as_half(x(i) * 3) + 1)); });
  set(image.at<int8_t>(kOut + 1), 128,
      [&](int i) { return to_int8(as_half(x(i) * static_cast<float>(hb[i % 32]))); });
  for (int row = 0; row < 3; ++row) {
    set(image.at<half>(kOut + 2) + 16 * row, 6,
        [&](int i) { return static_cast<float>(ints[8 * row + i]) * a[i]; });
  }
  for (int i = 0; i < 200; ++i) {
    image.at<int8_t>(kOut + 3)[i / 16 * 32 + 16 + i % 16] =
        static_cast<int8_t>(std::rint(image.at<int16_t>(kBits)[i] / 512.0) + 3);
  }
}

IMAGE_TEST(Tensors, compare_and_select) {
  set_bits(image.at<uint8_t>(kOut), 192, [&](int i) { return a[i] < b[i]; });
  set_bits(image.at<uint8_t>(kOut + 1), 256, [&](int i) { return ha[i] >= 10; });
  set(image.at<float>(kOut + 2), 150, [&](int i) { return image.bit(i) ? a[i] : b[i]; });
  set(image.at<float>(kOut + 3), 150, [&](int i) { return image.bit(i % 64) ? a[i] : b[i]; });
  set(image.at<float>(kOut + 4), 150, [&](int i) { return image.bit(i) ? a[i] : 9; });
  set(image.at<float>(kOut + 5), 64, [&](int i) { return std::max(a[i], b[i]); });
}

IMAGE_TEST(Tensors, reductions) {
  const auto set_extreme = [](float* into, const float* from, const float* found) {
    into[0] = *found;
    into[1] = std::bit_cast<float>(static_cast<uint32_t>(found - from));
  };
  for (std::size_t repeat = 0; repeat < 3; ++repeat) {
    image.at<half>(kOut)[2 * repeat] = tree_sum(ha + 128 * repeat, 100, 128);
    image.at<float>(kOut + 6)[repeat] = tree_sum(a + 104 * repeat, 100, 128);
  }
  for (std::size_t repeat = 0; repeat < 4; ++repeat) {
    const float* row = a + 64 * repeat;
    set_extreme(image.at<float>(kOut + 1) + 2 * repeat, row, std::max_element(row, row + 50));
  }
  for (std::size_t repeat = 0; repeat < 2; ++repeat) {
    const float* row = a + 64 * repeat;
    set(image.at<float>(kOut + 2) + 8 * repeat, 3,
        [&](int i) { return *std::min_element(row + 8 * i, row + std::min(8 * i + 8, 20)); });
  }
  set(image.at<float>(kOut + 3), 64, [&](int i) { return a[2 * i] + a[2 * i + 1]; });
  set_extreme(image.at<float>(kOut + 4), a, std::min_element(a, a + 500));
  float* sums = image.at<float>(kOut + 5);
  sums[0] = sums[8] = tree_sum(a, 64, 64) + tree_sum(a + 64, 64, 64) + tree_sum(a + 128, 64, 64) +
                      tree_sum(a + 192, 8, 64);
  sums[16] = ((a[0] + a[8]) + (a[16] + a[24])) + ((a[32] + a[40]) + a[48]);
}

IMAGE_TEST(Tensors, rearrangements) {
  for (std::size_t block = 0; block < 16; ++block) {
    std::fill_n(image.at<float>(kOut) + 16 * block, 8, a[block]);
  }
  Image before = image;
  set(hb, 256, [&](int i) { return before.at<half>(kMoreHalves)[i % 16 * 16 + i / 16]; });
  set(image.at<float>(kOut + 1), 48,
      [&](int i) { return a[i / 24 * 24 + i % 3 * 8 + i % 24 / 3]; });
  set(image.at<float>(kOut + 2), 55, [&](int i) { return a[i / 11]; });
  set(image.at<float>(kOut + 3), 100, [&](int i) { return a[i * 37 % 512]; });
  for (int i = 0, kept = 0; i < 150; ++i) {
    if (image.bit(i)) {
      image.at<float>(kOut + 4)[kept++] = a[i];
    }
  }
  set(image.at<float>(kOut + 4) + 256, 64, [&](int i) { return a[2 * i + 1]; });
  *image.at<std::uint64_t>(kOut + 5) = 64;
  set(image.at<float>(kOut + 6), 256, [&](int i) { return a[i % 16 * 16 + i / 16]; });
}

IMAGE_TEST(Tensors, sorting) {
  const auto sort_into = [&](float* records, int first, int count) {
    int order[96];
    std::iota(order, order + count, first);
    std::sort(order, order + count, [&](int i, int j) { return a[i] > a[j]; });
    set(records, 2 * count,
        [&](int i) { return (i % 2 == 0 ? a : image.at<float>(kOffsets))[order[i / 2]]; });
  };
  for (int run = 0; run < 3; ++run) {
    sort_into(image.at<float>(kOut) + 64 * run, 32 * run, 32);
  }
  sort_into(image.at<float>(kOut + 1), 0, 96);
}

IMAGE_TEST(Tensors, sorting_with_ties) {
  float* scores = image.at<float>(kOut);
  const uint32_t* indices = image.at<uint32_t>(kOffsets);
  set(scores, 160, [&](int i) { return std::floor(a[i]); });
  set(image.at<half>(kOut + 1), 160, [&](int i) { return scores[i]; });
  const auto sorted = [&](std::vector<int> order) {
    std::ranges::sort(order, {}, [&](int i) { return std::pair(-scores[i], i); });
    return order;
  };
  const auto run = [&](int first, int count) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), first);
    return sorted(order);
  };
  const auto set_records = [&](uint32_t* into, const std::vector<int>& order, auto score_bits) {
    for (const int from : order) {
      *into++ = score_bits[from];
      *into++ = indices[from];
    }
  };
  const std::vector<int> all = run(0, 160);
  set_records(image.at<uint32_t>(kOut + 2), all, image.at<uint16_t>(kOut + 1));
  set(image.at<half>(kOut + 3), 160, [&](int i) { return scores[all[i]]; });
  set(image.at<uint32_t>(kOut + 4), 160, [&](int i) { return indices[all[i]]; });

  const std::vector<int> second = run(32, 32);
  std::vector<int> merged = run(0, 32);
  set_records(image.at<uint32_t>(kOut + 5), merged, image.at<uint32_t>(kOut));
  set_records(image.at<uint32_t>(kOut + 5) + 64, second, image.at<uint32_t>(kOut));
  // The merge ends with the last of the three records of the second list.
  merged.insert(merged.end(), second.begin(), second.begin() + 3);
  merged = sorted(merged);
  merged.erase(std::ranges::find(merged, second[2]) + 1, merged.end());
  set_records(image.at<uint32_t>(kOut + 6), merged, image.at<uint32_t>(kOut));
  set(image.at<uint32_t>(kOut + 7), 2, [&](int i) { return i == 0 ? merged.size() - 3 : 3; });
}

IMAGE_TEST(Tensors, slow_and_fused_arithmetic) {
  float* out = image.at<float>(kOut);
  const int16_t* bits = image.at<int16_t>(kBits);
  set(out, 70, [&](int i) { return std::exp(a[i]); });
  set(out + 72, 70, [&](int i) { return std::log(out[i]); });
  set(out + 144, 70, [&](int i) { return 1 / std::sqrt(double{out[i]}); });
  set(out + 216, 70, [&](int i) { return 1 / a[i]; });
  set(out + 288, 70, [&](int i) { return std::fdim(a[i], 0.0F); });
  set(out + 360, 70, [&](int i) { return std::min(a[i], b[i]); });
  set(out + 432, 70, [&](int i) { return std::max(a[i], 3.0F); });
  set(out + 504, 70, [&](int i) { return std::fdim(a[i], -b[i]); });
  set(image.at<half>(kOut + 2), 70, [&](int i) { return out[504 + i]; });
  set(image.at<int8_t>(kOut + 3), 70,
      [&](int i) { return to_int8(static_cast<float>(ha[i]) * static_cast<float>(hb[i])); });
  set(image.at<half>(kOut + 4), 70,
      [&](int i) { return std::max(ints[i] + ints[72 + i], 0) / 4.0; });
  set(image.at<int16_t>(kOut + 5), 70, [&](int i) { return bits[i] | bits[16 + i]; });
  set(b + 72, 70, [&](int i) { return std::fma(a[i], b[i], b[72 + i]); });
  set(b + 144, 70, [&](int i) { return std::max(std::fma(a[i], b[144 + i], b[i]), 0.0F); });
}

IMAGE_TEST(Tensors, reductions_in_other_forms) {
  set(image.at<float>(kOut), 24, [&](int i) { return tree_sum(a + 8 * i, 8, 8); });
  for (std::size_t repeat = 0; repeat < 3; ++repeat) {
    const float* row = a + 64 * repeat;
    const float* lowest = std::min_element(row, row + 64);
    image.at<uint32_t>(kOut + 1)[2 * repeat] = lowest - row;
    image.at<float>(kOut + 1)[2 * repeat + 1] = *lowest;
    image.at<float>(kOut + 2)[2 * repeat] = tree_sum(row, 40, 64);
  }
  image.at<float>(kOut + 3)[0] = image.at<float>(kOut + 3)[8] = *std::max_element(a, a + 300);
}

IMAGE_TEST(Tensors, tables_and_the_comparison_register) {
  set(image.at<uint32_t>(kOut), 16, [](int i) { return i * 7 % 16 * 32; });
  set(image.at<uint32_t>(kOut + 1), 128,
      [&](int i) { return image.at<uint32_t>(kBits)[i / 8 * 7 % 16 * 8 + i % 8]; });
  set(image.at<float>(kOut + 2), 64, [&](int i) { return image.bit(i) ? a[i] : b[i]; });
  set_bits(image.at<uint8_t>(kOut + 3), 128, [&](int i) { return ha[i] <= hb[i]; });
  set(image.at<std::uint64_t>(kOut + 4), 16, [](int i) {
    return std::bit_cast<uint32_t>((i + 1) * 0x1p-12F) | (((i - 8) & 0x1FFULL) | 0x200) << 37;
  });
  for (int i = 0; i < 128; ++i) {
    const int lane = i % 16;
    const float scaled = std::rint(image.at<int16_t>(kBits)[i] * (lane + 1) * 0x1p-12F);
    image.at<int8_t>(kOut + 5)[i / 16 * 32 + lane] =
        static_cast<int8_t>(to_int8(scaled + lane - 8));
  }
}

IMAGE_TEST(Tensors, counts_of_their_own) {
  const int* bits = image.at<int>(kBits);
  set(image.at<int>(kOut), 75, [&](int i) { return bits[i] & ints[i]; });
  set(image.at<int>(kOut + 1), 75, [&](int i) { return bits[i] | image.at<int>(kOffsets)[i]; });
  set(image.at<int>(kOut + 2), 512, [&](int i) { return bits[i] & ints[i]; });
  for (int repeat = 0; repeat < 3; ++repeat) {
    set(image.at<float>(kOut + 3) + 80 * repeat, 70,
        [&](int i) { return a[8 * repeat + i / 8 * 16 + i % 8]; });
  }
  set(image.at<float>(kOut + 4), 5, [&](int i) { return a[i] + 1; });
  set(image.at<float>(kOut + 4) + 64, 5, [&](int i) { return a[64 + i] + 1; });
  set(image.at<float>(kOut + 5), 64, [&](int i) { return a[i] + 1; });
}

IMAGE_TEST(Tensors, operators) {
  uint8_t* bits = image.at<uint8_t>(kOut + 4);
  set(image.at<float>(kOut), 512, [&](int i) { return a[i] + b[i]; });
  set(image.at<float>(kOut + 1), 512, [&](int i) { return a[i] - b[i]; });
  set(image.at<float>(kOut + 2), 512, [&](int i) { return a[i] / b[i]; });
  set(image.at<int>(kOut + 3), 512, [&](int i) { return image.at<int>(kBits)[i] | ints[i]; });
  set_bits(bits, 512, [&](int i) { return a[i] < b[i]; });
  set_bits(bits + 64, 512, [&](int i) { return a[i] > b[i]; });
  set_bits(bits + 128, 512, [](int) { return true; });
  set_bits(bits + 192, 512, [&](int i) { return a[i] >= b[i]; });
  set_bits(bits + 256, 512, [](int) { return true; });
  set_bits(bits + 320, 512, [&](int i) { return a[i] != b[i]; });
  set_bits(bits + 384, 64, [](int i) { return i == 1; });
}

IMAGE_TEST(Tensors, mixed_types_and_newer_names) {
  const int16_t* shorts = image.at<int16_t>(kInts);
  const auto x = [&](int i) { return static_cast<double>(ha[i]); };
  set(image.at<int8_t>(kOut), 100,
      [&](int i) { return std::clamp(shorts[i] - shorts[128 + i], 0, 127); });
  set(image.at<float>(kOut + 1), 32, [&](int i) { return a[2 * i] + a[2 * i + 1]; });
  set(image.at<half>(kOut + 2), 8,
      [&](int i) { return *std::max_element(ha + 16 * i, ha + 16 * i + 16); });
  set(image.at<uint32_t>(kOut + 3), 2,
      [&](int i) { return std::max_element(a + 64 * i, a + 64 * i + 64) - a - 64 * i; });
  image.at<float>(kOut + 3)[8] = *std::max_element(a, a + 128);
  image.at<uint32_t>(kOut + 3)[9] = std::max_element(a, a + 128) - a;
  set(image.at<half>(kOut + 4), 48, [&](int i) { return ha[i % 16]; });
  set(image.at<half>(kOut + 5), 48, [&](int i) { return ha[i % 16 * 3 + i / 16]; });
  for (int line = 0; line < 16; ++line) {
    set(image.at<int8_t>(kOut + 6) + 32 * line, 16,
        [&](int i) { return image.at<int8_t>(kBits)[32 * i + 16 + line]; });
  }
  set(b, 70, [&](int i) { return x(i) * static_cast<double>(hb[i]) + b[i]; });
  set(b + 72, 70, [&](int i) { return x(i) * 3 + b[72 + i]; });
  set(b + 144, 70, [&](int i) { return std::max(std::fma(a[i], b[144 + i], a[i]), 0.0F); });
}

}  // namespace
}  // namespace shmsim::test
