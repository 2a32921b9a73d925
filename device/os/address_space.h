// What lies at an address of this process.
#pragma once

#include <cstdint>
#include <optional>

namespace shmsim {

// A part of the program's own file or of a library, where device globals and constants lie.
struct ImageSegment {
  std::uint64_t start;
  std::uint64_t end;
  bool writable;

  bool contains(std::uint64_t address) const { return start <= address && address < end; }
};

// Fast for a segment that it has found before. For one thread only.
std::optional<ImageSegment> image_segment_at(std::uint64_t address);

bool is_mapped(std::uint64_t address);

}  // namespace shmsim
