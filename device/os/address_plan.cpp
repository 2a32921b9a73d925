#include "device/os/address_plan.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

namespace shmsim {

AddressPlan AddressPlan::for_bits(unsigned bits) {
  constexpr unsigned kFewestBits = 39;
  constexpr unsigned kAmpleBits = 47;
  const std::uint64_t unit = std::uint64_t{1} << (std::clamp(bits, kFewestBits, kAmpleBits) - 7);
  const auto between = [&](std::uint64_t first, std::uint64_t end) {
    return GmRange{GmAddress{first * unit}, (end - first) * unit};
  };
  // In 128ths. Linux loads a program at two thirds of all addresses, and maps the rest above it.
  // Where there are enough, the first eighth is left to AddressSanitizer's shadow.
  return bits >= kAmpleBits
             ? AddressPlan{between(17, 18), between(18, 32), between(32, 80), 256 * kGiB}
             : AddressPlan{between(2, 4), between(4, 52), between(52, 84), kGiB};
}

const AddressPlan& AddressPlan::of_this_host() {
  // The program's name lies on the first thread's stack, at the very top.
  static const AddressPlan kPlan = for_bits(std::bit_width(::getauxval(AT_EXECFN)));
  return kPlan;
}

std::optional<GmRange> AddressSupply::make_room(std::uint64_t bytes) {
  if (!first_gap(bytes)) {
    std::erase_if(mappings_, [](const auto& entry) {
      const auto& [start, mapping] = entry;
      return mapping.process != ::getpid() && ::munmap(to_pointer(start), mapping.bytes) == 0;
    });
  }
  return first_gap(bytes);
}

void AddressSupply::note_mapped(GmRange range) {
  mappings_[range.start] = {range.bytes, ::getpid()};
}

std::optional<GmRange> AddressSupply::first_gap(std::uint64_t bytes) const {
  GmRange gap{all_.start, bytes};
  for (const auto& [start, mapping] : mappings_) {
    if (gap.end() >= start) {
      gap.start = start + round_up(mapping.bytes + 1, alignment_);
    }
  }
  return gap.end() <= all_.end() ? std::optional(gap) : std::nullopt;
}

}  // namespace shmsim
