#include "device/os/move_bytes.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <cstring>

#include "device/base/units.h"

namespace shmsim {

#ifdef __SSE2__
void* move_past_caches(void* to, const void* from, std::size_t bytes) {
  const GmRange target{gm_address(to), bytes};
  if ((raw(target.start) | bytes) % sizeof(__m128i) != 0 ||
      target.overlaps({gm_address(from), bytes})) {
    return std::memmove(to, from, bytes);
  }
  for (std::size_t i = 0; i < bytes / sizeof(__m128i); ++i) {
    _mm_stream_si128(static_cast<__m128i*>(to) + i,
                     _mm_loadu_si128(static_cast<const __m128i*>(from) + i));
  }
  _mm_sfence();  // Nothing else orders such stores before the unlock that publishes them.
  return to;
}
#else
// Arm's cores notice a stream of stores by themselves.
void* move_past_caches(void* to, const void* from, std::size_t bytes) {
  return std::memmove(to, from, bytes);
}
#endif

MoveBytes mover_for(std::uint64_t transfer_bytes) {
  constexpr std::uint64_t kLeastUncachedTransfer = 16 * kMiB;
  return transfer_bytes >= kLeastUncachedTransfer ? move_past_caches : std::memmove;
}

}  // namespace shmsim
