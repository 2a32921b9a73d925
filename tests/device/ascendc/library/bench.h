// A test of a high-level call puts operands into slots of UB, runs a few lines of kernel code, and
// compares slots with references that the host computes in double.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tests/device/ascendc/device_array.h"
#include "tiling/tiling_api.h"

namespace shmsim::test {

using namespace AscendC;
using Doubles = std::vector<double>;

inline constexpr uint32_t kSlotBytes = 4096;
inline constexpr uint32_t kBenchBytes = 12 * kSlotBytes;

template <typename T>
__aicore__ LocalTensor<T> slot(uint32_t index, uint32_t count = kSlotBytes / sizeof(T)) {
  return {TPosition::VECCALC, index * kSlotBytes, count};
}
__aicore__ inline LocalTensor<float> f(uint32_t index) { return slot<float>(index); }
__aicore__ inline LocalTensor<half> h(uint32_t index) { return slot<half>(index); }
// Beyond the slots.
__aicore__ inline LocalTensor<uint8_t> scratch(uint32_t bytes = kSlotBytes) {
  return {TPosition::VECCALC, kBenchBytes, bytes};
}

template <typename Body, typename Argument>
__global__ __vector__ void on_bench(uint8_t* image, Argument argument) {
  TPipe pipe;
  TBuf<> slots;
  pipe.InitBuffer(slots, kBenchBytes);
  DataCopy(slots.Get<uint8_t>(), global(image), kBenchBytes);
  drain();
  Body::run(argument);
  drain();
  DataCopy(global(image), slots.Get<uint8_t>(), kBenchBytes);
  drain();
}

// The body can name `given`, the argument of Bench::run.
#define BENCH_KERNEL(Name, ...)                                    \
  struct Name {                                                    \
    template <typename Argument>                                   \
    __aicore__ static void run([[maybe_unused]] Argument& given) { \
      __VA_ARGS__                                                  \
    }                                                              \
  }

inline Doubles tabulate(size_t count, const std::function<double(size_t)>& value_at) {
  Doubles values;
  for (size_t index = 0; index < count; ++index) {
    values.push_back(value_at(index));
  }
  return values;
}

inline double sum_of(size_t count, const std::function<double(size_t)>& value_at) {
  const Doubles terms = tabulate(count, value_at);
  return std::accumulate(terms.begin(), terms.end(), 0.0);
}

// The distance between neighbours of a type, relative to their size. Integers must be equal.
template <typename T>
inline constexpr double kUnit = std::is_same_v<T, float>        ? 0x1p-23
                                : std::is_same_v<T, half>       ? 0x1p-10
                                : std::is_same_v<T, bfloat16_t> ? 0x1p-7
                                                                : 0;

class Bench {
 public:
  // These give the values as the type holds them.
  template <typename T>
  Doubles put(uint32_t index, const Doubles& values) {
    for (size_t each = 0; each < values.size(); ++each) {
      store_element(index, each, element_type_of<T>, values[each]);
    }
    return get<T>(index, values.size());
  }
  template <typename T>
  Doubles put(uint32_t index, size_t count, double low, double high) {
    return put<T>(index,
                  tabulate(count, [&](size_t) { return low + (high - low) * random_() / 0x1p32; }));
  }
  template <typename T>
  Doubles get(uint32_t index, size_t count) const {
    return tabulate(count, [&](size_t each) {
      uint64_t bits = 0;
      std::memcpy(&bits, &image_[size_t{index} * kSlotBytes + each * sizeof(T)], sizeof(T));
      return decode_element(element_type_of<T>, bits);
    });
  }

  template <typename Body, typename Argument = int>
  void run(const Argument& argument = {}) {
    DeviceArray<uint8_t> image(image_);
    on_bench<Body, Argument><<<1, 0, nullptr>>>(image.data(), argument);
    image_ = image.read();
  }

  // Within so many units of the type. `expected` may give NaN for an element that does not count.
  template <typename T>
  void expect(uint32_t index, size_t count, const std::function<double(size_t)>& expected,
              double units = 1) const {
    compare(index, get<T>(index, count), tabulate(count, expected), units * kUnit<T>,
            std::is_same_v<T, half> ? 0x1p-14 : 0x1p-30);
  }

 private:
  void store_element(uint32_t index, size_t each, ElementType type, double value) {
    const uint64_t bits = encode_element(type, value);
    const size_t bytes = bits_of(type) / 8;
    std::memcpy(&image_[size_t{index} * kSlotBytes + each * bytes], &bits, bytes);
  }

  static void compare(uint32_t index, const Doubles& found, const Doubles& expected, double share,
                      double smallest) {
    EXPECT_TRUE(std::ranges::any_of(expected, [](double value) { return value == value; }));
    for (size_t each = 0; each < found.size(); ++each) {
      if (expected[each] == expected[each] && found[each] != expected[each]) {
        ASSERT_NEAR(found[each], expected[each],
                    share * std::max(std::abs(expected[each]), smallest))
            << "element " << each << " of slot " << index;
      }
    }
  }

  std::vector<uint8_t> image_ = std::vector<uint8_t>(kBenchBytes);
  std::mt19937 random_{1};
};

}  // namespace shmsim::test
