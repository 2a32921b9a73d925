#include "device/core/origins.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "device/os/transpose.h"

namespace shmsim {

Extent Origin::extent(std::uint32_t down, std::uint32_t across) const {
  return Extent::strided(raw(gm_address(first_row)), (is_turned ? down : across) * kRowBytes,
                         (is_turned ? across : down) * kRows, row_stride);
}

void Origin::copy_to(std::byte* fractal) const {
  if (is_turned) {
    return transpose_square_of_shorts(fractal, first_row, row_stride);
  }
  for (std::int64_t row = 0; row < kRows; ++row) {
    std::memcpy(fractal + row * kRowBytes, first_row + row * row_stride, kRowBytes);
  }
}

std::vector<Origins::Absent> Origins::take(Space space, std::uint64_t low, std::uint64_t end) {
  std::vector<Origin>& origins = by_space_[raw(space)];
  end = std::min<std::uint64_t>(end, origins.size() * Origin::kBytes);
  std::vector<Absent> taken;
  for (std::uint64_t at = round_down(low, Origin::kBytes); at < end; at += Origin::kBytes) {
    if (Origin& origin = origins[at / Origin::kBytes]) {
      taken.push_back({at, std::exchange(origin, {})});
    }
  }
  return taken;
}

}  // namespace shmsim
