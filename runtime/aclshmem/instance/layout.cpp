#include "runtime/aclshmem/instance/layout.h"

#include <algorithm>
#include <cstring>

#include "runtime/aclshmem/instance/meeting.h"

namespace shmsim::shmem {
namespace {

// Linux, and the sanitizers, put nothing between these.
constexpr GmAddress kLowest{0x2000'0000'0000};
constexpr GmAddress kHighest{0x5000'0000'0000};

// Counted from kLowest. Four bytes each, so that those of 255 instances fit one rendezvous message.
struct Gibibytes {
  std::uint16_t start;
  std::uint16_t end;
};

std::uint64_t control_bytes(std::uint32_t members) {
  return round_up(Fabric::control_bytes(members), kGiB);
}

}  // namespace

Layout::Layout(std::uint32_t members, std::uint64_t heap_bytes)
    : members_(members), heap_bytes_(heap_bytes), heap_stride_(round_up(heap_bytes, kGiB)) {}

std::uint64_t Layout::hall_bytes() const {
  return round_up(members_ * MeetingHall::bytes_per_pe(members_), kGiB);
}

// A part's worth of addresses stays unmapped before and after each heap, so that a pointer made for
// PE -1 or PE n reaches nothing.
std::uint64_t Layout::heap_span() const { return (members_ + 1) * heap_stride_; }

GmRange Layout::addresses() const { return {base_, hall_bytes() + heap_stride_ + 2 * heap_span()}; }

std::uint64_t Layout::file_bytes() const { return control_bytes(members_) + addresses().bytes; }

Fabric::WindowRequest Layout::meeting_hall() const {
  return {base_, control_bytes(members_), MeetingHall::bytes_per_pe(members_)};
}

Fabric::WindowRequest Layout::heap(bool in_host_memory) const {
  const std::uint64_t offset = hall_bytes() + heap_stride_ + (in_host_memory ? heap_span() : 0);
  return {base_ + offset, control_bytes(members_) + offset, heap_stride_, in_host_memory};
}

std::string Layout::describe_taken(std::span<const GmRange> taken) {
  std::string bytes;
  for (const GmRange& range : taken) {
    const Gibibytes entry{static_cast<std::uint16_t>((range.start - kLowest) / kGiB),
                          static_cast<std::uint16_t>((range.end() - kLowest) / kGiB)};
    bytes.append(reinterpret_cast<const char*>(&entry), sizeof entry);
  }
  return bytes;
}

bool Layout::place(std::span<const std::string> taken_by_each) {
  std::vector<Gibibytes> taken;
  for (const std::string& bytes : taken_by_each) {
    for (std::size_t at = 0; at + sizeof(Gibibytes) <= bytes.size(); at += sizeof(Gibibytes)) {
      std::memcpy(&taken.emplace_back(), &bytes[at], sizeof(Gibibytes));
    }
  }
  std::ranges::sort(taken, {}, &Gibibytes::start);
  base_ = kLowest;
  for (const Gibibytes& range : taken) {
    if (kLowest + range.start * kGiB < addresses().end()) {
      base_ = std::max(base_, kLowest + range.end * kGiB);
    }
  }
  return addresses().end() <= kHighest;
}

}  // namespace shmsim::shmem
