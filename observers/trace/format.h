// The bytes of a trace file: a header, then frames that each hold one chunk of proto/trace.proto.
#pragma once

#include <zlib.h>

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace shmsim::trace {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::array<char, 8> kMagic = {'S', 'H', 'M', 'S', 'I', 'M', 'T', 'R'};
inline constexpr std::uint32_t kVersion = 1;

// Why recording stopped before the run did.
enum class Stop : std::uint32_t { not_stopped, size_limit, write_failed };

// Writers change it in place, which needs no room on the disk.
struct Header {
  std::array<char, 8> magic = kMagic;
  std::uint32_t version = kVersion;
  Stop stop = Stop::not_stopped;
  // Where the last whole frame ends. It moves only after a frame is written, so what a killed
  // writer leaves behind is not part of the trace, and the next frame replaces it.
  std::uint64_t end = sizeof(Header);
  std::uint64_t run = 0;  // Tells one launcher's job from another; 0 without a launcher.
  std::uint32_t processes = 0;
  std::uint32_t reserved = 0;
};
static_assert(sizeof(Header) == 40);

struct FrameHead {
  std::uint32_t bytes;
  std::uint32_t checksum;
};
static_assert(sizeof(FrameHead) == 8);

inline std::uint32_t checksum_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace shmsim::trace
