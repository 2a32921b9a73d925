#include "device/host/waiter_records.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "device/core/core.h"
#include "device/findings/finding_text.h"
#include "device/host/host_threads.h"
#include "device/memory/global_memory.h"
#include "device/order/scheduler.h"
#include "device/os/process.h"

namespace shmsim {
namespace {

using Role = WaiterRecord::Role;

constexpr std::size_t kMostWordsShown = 8;

template <std::size_t kSize>
void fill(std::array<char, kSize>& field, std::string_view text) {
  field[text.copy(field.data(), kSize - 1)] = '\0';
}

void add(Picture& picture, const Agent& who, Role role, Site site, std::string_view words,
         std::string_view detail = {}) {
  if (picture.count == picture.waiters.size()) {
    return;
  }
  WaiterRecord& record = picture.waiters[picture.count++];
  record.who = who.name();
  record.role = role;
  fill(record.where, pack(site.locate(), record.where.size() - 1));
  fill(record.words, words);
  fill(record.detail, detail);
}

std::string name_the_memory(GmRange range, const Allocation* block) {
  const Window* window = window_at(range.start);
  if (block == nullptr || window == nullptr) {
    return fmt::format("address {:#x}", raw(range.start));
  }
  const std::uint64_t offset = window->offset(range.start) - window->offset(block->range.start);
  const std::string bytes = fmt::format("bytes [{}, {})", offset, offset + range.bytes);
  const std::string origin = position_of(block->call.site.locate());
  if (window->fabric == nullptr) {
    return fmt::format("{} of the block allocated at {}", bytes, origin);
  }
  const PeId owner = window->owner(range.start);
  return fmt::format("{} of {} copy of the symmetric block allocated at {}", bytes,
                     owner == window->fabric->self()
                         ? "the local"
                         : fmt::format("PE {}'s", raw(window->fabric->member(owner).number)),
                     origin);
}

// As 32-bit words, which is what signals and most flags are.
std::string show_contents(const std::vector<std::byte>& bytes) {
  std::string text;
  const std::size_t words = ceil_div(bytes.size(), sizeof(std::int32_t));
  for (std::size_t i = 0; i < std::min(words, kMostWordsShown); ++i) {
    std::int32_t word = 0;
    const std::size_t at = i * sizeof(word);
    std::memcpy(&word, &bytes[at], std::min(sizeof(word), bytes.size() - at));
    text += fmt::format("{}{}", i > 0 ? ", " : "", word);
  }
  return words > kMostWordsShown ? text + ", ..." : text;
}

// One line for each word that is awaited. The library's own words mean nothing to the user.
std::string describe_watches(std::span<const Watch> watches) {
  std::string text;
  for (const Watch& watch : watches) {
    const Allocation* block = allocation_at(watch.range.start);
    if (block != nullptr && block->kind == AllocationKind::library) {
      continue;
    }
    Stamp write;
    the<GlobalMemory>().find_stamp(watch.range, Time{}, write);
    const std::string writer =
        this_pe() ? describe(write.pe, write.writer) : describe(write.writer);
    text += fmt::format("{}: the value there is {}, {}\n", name_the_memory(watch.range, block),
                        show_contents(watch.seen),
                        write ? "last written by " + writer : "and no write to it is known");
  }
  return text;
}

void add_fiber(Picture& picture, const Fiber& fiber) {
  if (!fiber.is_blocked()) {
    if (fiber.core != nullptr) {
      add(picture, *fiber.agent, Role::running, fiber.core->site(),
          fmt::format("running {}", fiber.core->launch().name()));
    }
    return;
  }
  const WaitReason& reason = *fiber.reason;
  const bool is_users_core = fiber.core != nullptr && !fiber.core->launch().internal;
  add(picture, *fiber.agent,
      reason.derived  ? Role::derived
      : is_users_core ? Role::core
                      : Role::host,
      reason.site, reason.words(), describe_watches(fiber.watches));
}

void add_host(Picture& picture, const HostThread& thread) {
  // A pool's worker, such as PyTorch's for gradients: it has no line, and nobody waits for it.
  if (thread.is_away() && thread.absent && raw(thread.id) != ::getpid() &&
      thread.host->call.site.locate().line == 0) {
    return;
  }
  if (thread.is_away()) {
    add(picture, thread.host->agent, Role::running, thread.host->call.site,
        fmt::format("{} outside shmsim, after this call of {}",
                    is_asleep(thread.id) ? "blocked" : "running", thread.host->call.name));
  } else if (thread.state == HostThread::State::away) {
    const HostCall& call = thread.outside.back().call;
    add(picture, thread.host->agent, Role::host, call.site,
        fmt::format("blocked in {}", call.name));
  }
}

}  // namespace

void record_waiters(Picture& picture) {
  picture.count = 0;
  for (const HostThread* thread : the<HostThreads>().all()) {
    add_host(picture, *thread);
  }
  for (const Fiber& fiber : the<Scheduler>().fibers()) {
    if (fiber.state != Fiber::State::free) {
      add_fiber(picture, fiber);
    }
  }
}

}  // namespace shmsim
