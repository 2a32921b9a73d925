// A test of the vector unit puts an image into UB, runs a few calls, and compares all that is then
// in UB with what plain loops made of the same image. So a stray write fails it too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "shmsim/numbers.h"

namespace shmsim::test {

inline constexpr std::uint32_t kSlotBytes = 2048;
inline constexpr std::uint32_t kImageBytes = 16 * kSlotBytes;

// Slots with inputs, and the first of those for results, which start with arbitrary bytes.
enum Slot : std::uint32_t {
  kFloats,
  kMoreFloats,
  kHalves,
  kMoreHalves,  // Between -50 and 50.
  kInts,        // Between -1000 and 1000.
  kBits,
  kOffsets,  // Byte offsets of the floats of a slot, each once.
  kOut,
  kScratch = kImageBytes / kSlotBytes,  // Beyond the image, since calls spoil it.
};

struct Image {
  template <typename T>
  T* at(std::uint32_t slot) {
    return reinterpret_cast<T*>(bytes + slot * kSlotBytes);
  }
  bool bit(int index) { return (at<std::uint8_t>(kBits)[index / 8] >> index % 8 & 1) != 0; }

  alignas(8) unsigned char bytes[kImageBytes];
};

using Launcher = void (*)(std::uint8_t* image, void* stream);
bool add_kernel(const char* name, Launcher launcher);

// Runs the kernel of this name. `reference` does the same to the image that it is given.
void expect_like(std::string_view kernel, void (*reference)(Image&));
// Only runs it.
Image run_kernel(std::string_view name);

enum class Checking : bool { off, on };
// Runs it in a process of its own, which must print these.
void expect_finding(std::string_view kernel, std::initializer_list<std::string_view> parts,
                    Checking checking = Checking::off);
// The same under --check, where it must print nothing.
void expect_nothing_found(std::string_view kernel);

}  // namespace shmsim::test
