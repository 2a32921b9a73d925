#include "runtime/job/addresses.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include "device/os/address_plan.h"

namespace shmsim {
namespace {

GmAddress lowest() { return AddressPlan::of_this_host().jobs.start; }

// Counted from the lowest. Four bytes each, so that those of 254 jobs fit one rendezvous message.
struct Gibibytes {
  std::uint16_t start;
  std::uint16_t end;
};

std::mutex g_taking;
// Never destroyed. A forked child keeps it, as it keeps the mappings.
std::vector<GmRange>& g_taken = *new std::vector<GmRange>;

}  // namespace

std::string JobAddresses::describe_taken() {
  const std::lock_guard lock(g_taking);
  std::string bytes;
  for (const GmRange& range : g_taken) {
    const Gibibytes entry{static_cast<std::uint16_t>((range.start - lowest()) / kGiB),
                          static_cast<std::uint16_t>((range.end() - lowest()) / kGiB)};
    bytes.append(reinterpret_cast<const char*>(&entry), sizeof entry);
  }
  return bytes;
}

JobAddresses::JobAddresses(std::uint64_t bytes, std::span<const std::string> taken_by_each)
    : range_{lowest(), round_up(bytes, kGiB)} {
  std::vector<Gibibytes> taken;
  for (const std::string& text : taken_by_each) {
    for (std::size_t at = 0; at + sizeof(Gibibytes) <= text.size(); at += sizeof(Gibibytes)) {
      std::memcpy(&taken.emplace_back(), &text[at], sizeof(Gibibytes));
    }
  }
  std::ranges::sort(taken, {}, &Gibibytes::start);
  for (const Gibibytes& other : taken) {
    if (lowest() + other.start * kGiB < range_.end()) {
      range_.start = std::max(range_.start, lowest() + other.end * kGiB);
    }
  }
  if (const GmRange all = AddressPlan::of_this_host().jobs; range_.end() > all.end()) {
    const std::uint64_t gibibytes = all.bytes / kGiB;
    throw JobError(fmt::format("the heaps of all PEs and instances need more than {} of addresses",
                               gibibytes % 1024 == 0 ? fmt::format("{} TiB", gibibytes / 1024)
                                                     : fmt::format("{} GiB", gibibytes)));
  }
  const std::lock_guard lock(g_taking);
  g_taken.push_back(range_);
}

JobAddresses::~JobAddresses() {
  const std::lock_guard lock(g_taking);
  g_taken.erase(std::ranges::find(g_taken, range_));
}

}  // namespace shmsim
