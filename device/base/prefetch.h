// Asking the host's caches for bytes that will be needed soon. The address may be wrong.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/base/units.h"

namespace shmsim {

// The two options are those of __builtin_prefetch.
template <bool kForWriting = false, int kLocality = 3>
void prefetch_lines(const void* start, std::uint64_t bytes) {
  for (std::uint64_t at = 0; at < bytes; at += kHostLineBytes) {
    __builtin_prefetch(static_cast<const std::byte*>(start) + at, int{kForWriting}, kLocality);
  }
}

}  // namespace shmsim
