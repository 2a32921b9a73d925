#include "observers/checker/warp_order.h"

#include <fmt/core.h>

#include <algorithm>

#include "device/core/core.h"
#include "device/timing/chip.h"
#include "observers/checker/phrases.h"
#include "observers/checker/touch.h"

namespace shmsim::checker {
namespace {

constexpr std::size_t kMostWords = 1 << 17;

std::uint16_t running_thread(const abi::CoreRegisters& registers) {
  const std::uint32_t* index = registers.thread_index;
  const std::uint32_t* count = registers.thread_count;
  return static_cast<std::uint16_t>(index[0] + count[0] * (index[1] + count[1] * index[2]));
}

}  // namespace

void WarpOrder::clear() {
  if (now_ != 0) {
    *this = {};
  }
}

bool WarpOrder::races(const Visit& old, const Visit& visit) const {
  const std::uint32_t warp = visit.thread / kWarpLanes;
  const std::uint32_t other = old.thread / kWarpLanes;
  return old.at > barrier_ && warp != other && (known_.empty() || known_[warp][other] < old.at);
}

void WarpOrder::follow(const Visit& write, const Visit& visit) {
  if (!races(write, visit)) {
    return;
  }
  known_.resize(kWarps);
  std::array<Tick, kWarps>& known = known_[visit.thread / kWarpLanes];
  std::ranges::transform(known, known_[write.thread / kWarpLanes], known.begin(), std::ranges::max);
  known[write.thread / kWarpLanes] = write.at;
}

void WarpOrder::begin(const Touch& touch) {
  const abi::CoreRegisters& registers = touch.actor->core()->core.registers();
  const Operation& operation = *touch.operation;
  if (words_.size() == kMostWords) {
    words_.clear();
  }
  const Visit visit{operation.site, ++now_, running_thread(registers)};
  Word& word = words_[touch.record.span.begin];
  const bool is_atomic = operation.signals || touch.record.traits.role == Role::atomic;
  const bool polls = registers.deciding != 0 || registers.comparison.kind != abi::Comparison::kNone;
  const bool meets_write = races(word.write, visit) && !polls && !(is_atomic && word.is_atomic);
  if (!touch.record.writes()) {
    if (meets_write && !word.is_duplicate) {
      report_race(touch, word.write, true);
    }
    if (polls || is_atomic) {
      return follow(word.write, visit);
    }
    if (word.reads[0].thread / kWarpLanes != visit.thread / kWarpLanes) {
      word.reads[1] = word.reads[0];
    }
    word.reads[0] = visit;
    return;
  }
  const auto* read =
      std::ranges::find_if(word.reads, [&](const Visit& old) { return races(old, visit); });
  if (meets_write || read != word.reads.end()) {
    const std::span<const std::byte> bytes = touch.place.bytes(touch.record.span);
    suspect_ = {meets_write ? word.write : *read, meets_write, {bytes.begin(), bytes.end()}};
  }
  if (is_atomic) {
    follow(word.write, visit);
  }
  word.write = visit;
  word.is_atomic = is_atomic;
  word.is_duplicate = false;
}

void WarpOrder::end(const Touch& touch) {
  if (const std::optional<Suspect> suspect = std::exchange(suspect_, std::nullopt)) {
    if (std::ranges::equal(suspect->before, touch.place.bytes(touch.record.span))) {
      words_[touch.record.span.begin].is_duplicate = true;
    } else {
      report_race(touch, suspect->other, suspect->other_writes);
    }
  }
}

// The error stands on the read, or else on the later line, whichever came first in this run.
void WarpOrder::report_race(const Touch& touch, const Visit& other, bool other_writes) {
  struct Side {
    bool reads;
    Site site;
    std::uint32_t thread;
    const char* verb() const { return reads ? "reads" : "writes"; }
  };
  Side main{!touch.record.writes(), touch.operation->site,
            running_thread(touch.actor->core()->core.registers())};
  Side noted{!other_writes, other.site, other.thread};
  if (noted.reads || (!main.reads && main.site != noted.site &&
                      main.site.locate().line < noted.site.locate().line)) {
    std::swap(main, noted);
  }
  if (count_repeat(FindingKind::race, Gravity::fault, main.site)) {
    return;
  }
  report(FindingKind::race, Gravity::fault, main.site,
         fmt::format("data race: thread {} of {} {} {} of {} that thread {} {}, with no order "
                     "between their warps",
                     main.thread, describe(touch.actor->core()->core.agent()), main.verb(),
                     byte_count(touch.record.span.bytes()), name_of(touch.access->space),
                     noted.thread, noted.verb()),
         {{noted.site.locate(), fmt::format("thread {} {} them here", noted.thread, noted.verb())},
          {main.site.locate(),
           "missing step: call asc_syncthreads() between the two, or make both atomic"}});
}

}  // namespace shmsim::checker
