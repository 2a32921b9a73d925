#include "device/os/address_space.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>

#include "device/base/units.h"

namespace shmsim {

std::optional<ImageSegment> image_segment_at(std::uint64_t address) {
  static std::array<ImageSegment, 8> recent{};
  for (const ImageSegment& segment : recent) {
    if (segment.contains(address)) {
      return segment;
    }
  }
  const auto search = [](dl_phdr_info* module, std::size_t, void* wanted) {
    for (const auto& header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      const std::uint64_t start = module->dlpi_addr + header.p_vaddr;
      const ImageSegment segment{start, start + header.p_memsz, (header.p_flags & PF_W) != 0};
      if (header.p_type == PT_LOAD && segment.contains(*static_cast<std::uint64_t*>(wanted))) {
        std::shift_right(recent.begin(), recent.end(), 1);
        recent.front() = segment;
        return 1;
      }
    }
    return 0;
  };
  return ::dl_iterate_phdr(search, &address) != 0 ? std::optional(recent.front()) : std::nullopt;
}

bool is_mapped(std::uint64_t address) {
  const std::uint64_t page = round_down(address, static_cast<std::uint64_t>(::getpagesize()));
  unsigned char resident = 0;
  return ::mincore(to_pointer(GmAddress{page}), 1, &resident) == 0;
}

}  // namespace shmsim
