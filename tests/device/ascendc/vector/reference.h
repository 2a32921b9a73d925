// Plain loops for the references.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/device/ascendc/vector/image.h"

namespace shmsim::test {

template <typename T, typename Value>
void set(T* into, int count, Value value_at) {
  for (int index = 0; index < count; ++index) {
    into[index] = static_cast<T>(value_at(index));
  }
}

template <typename Bit>
void set_bits(std::uint8_t* into, int count, Bit bit_at) {
  std::fill_n(into, count / 8, 0);
  for (int index = 0; index < count; ++index) {
    into[index / 8] |= bit_at(index) << index % 8;
  }
}

inline float to_int8(float value) { return std::clamp(std::rint(value), -128.0F, 127.0F); }

// The result of a register kernel with this number.
template <typename T>
T* kept(Image& image, std::size_t index) {
  return image.at<T>(kOut) + index * 256 / sizeof(T);
}

// Sums halves of the lanes, of which those from `count` on are 0.
template <typename T>
T tree_sum(const T* values, int count, int lanes) {
  if (count <= 0 || lanes == 1) {
    return count <= 0 ? T{0} : values[0];
  }
  const T left = tree_sum(values, count, lanes / 2);
  const T right = tree_sum(values + lanes / 2, count - lanes / 2, lanes / 2);
  return static_cast<T>(left + right);
}

}  // namespace shmsim::test

// The reference for the kernel of this name, with the inputs as a, b, ha, hb and ints.
#define IMAGE_TEST(suite, name)                                                             \
  void name##_reference(Image&, float*, float*, half*, half*, int*);                        \
  TEST(suite, name) {                                                                       \
    expect_like(#name, [](Image& image) {                                                   \
      name##_reference(image, image.at<float>(kFloats), image.at<float>(kMoreFloats),       \
                       image.at<half>(kHalves), image.at<half>(kMoreHalves),                \
                       image.at<int>(kInts));                                               \
    });                                                                                     \
  }                                                                                         \
  void name##_reference(Image& image, [[maybe_unused]] float* a, [[maybe_unused]] float* b, \
                        [[maybe_unused]] half* ha, [[maybe_unused]] half* hb,               \
                        [[maybe_unused]] int* ints)
