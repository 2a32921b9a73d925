// The fractals of one core's L1, L0A and L0B whose bytes have not been copied there, and where in
// private GM they are.
//
// Most factors only pass through those buffers. A copy then just notes an origin, a load passes it
// on, and Mmad reads GM. The backlog has a fractal filled in before anything else touches it, and
// before its origin is written.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "device/base/operation.h"

namespace shmsim {

// Of a fractal: 16 rows of 32 bytes.
struct Origin {
  static constexpr std::int64_t kRows = 16;
  static constexpr std::int64_t kRowBytes = 32;
  static constexpr std::int64_t kBytes = kRows * kRowBytes;

  bool operator==(const Origin&) const = default;
  explicit operator bool() const { return first_row != nullptr; }

  Origin turned() const { return {first_row, row_stride, !is_turned}; }
  // That of the fractal so far below and beside this one, in the same matrix.
  Origin neighbour(std::int64_t down, std::int64_t across) const {
    const std::int64_t offset = is_turned ? across * kRows * row_stride + down * kRowBytes
                                          : down * kRows * row_stride + across * kRowBytes;
    return {first_row + offset, row_stride, is_turned};
  }
  // The bytes of so many fractals from this one on.
  Extent extent(std::uint32_t down, std::uint32_t across) const;
  void copy_to(std::byte* fractal) const;

  const std::byte* first_row = nullptr;
  std::int64_t row_stride : 63 = 0;
  bool is_turned : 1 = false;  // It is the transpose of those rows, in elements of 16 bits.
};

class Origins {
 public:
  static constexpr std::array kSpaces = {Space::l1, Space::l0a, Space::l0b};

  struct Absent {
    std::uint64_t address;
    Origin origin;
  };

  // Empty if the bytes are in the buffer, or no fractal starts there.
  Origin find(Space space, std::uint64_t address) const {
    const std::vector<Origin>& origins = by_space_[raw(space)];
    return address % Origin::kBytes == 0 && address / Origin::kBytes < origins.size()
               ? origins[address / Origin::kBytes]
               : Origin{};
  }
  // A fractal starts at the address.
  void note(Space space, std::uint64_t address, Origin origin) {
    std::vector<Origin>& origins = by_space_[raw(space)];
    if (address / Origin::kBytes >= origins.size()) [[unlikely]] {
      origins.resize(address / Origin::kBytes + 1);
    }
    origins[address / Origin::kBytes] = origin;
  }
  // Forgets those with a byte in [low, end), and returns them by rising address.
  std::vector<Absent> take(Space space, std::uint64_t low, std::uint64_t end);

 private:
  std::array<std::vector<Origin>, kSpaceCount> by_space_;
};

}  // namespace shmsim
