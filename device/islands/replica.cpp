#include "device/islands/replica.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>

namespace shmsim {
namespace {

// Each writable page may split a mapping, and Linux allows a process 65,530 of those.
constexpr std::size_t kMostWritablePages = 8192;

// By job. Never destroyed: the machine runs on while the process exits.
std::multimap<std::uint64_t, Replica*>& g_replicas = *new std::multimap<std::uint64_t, Replica*>;

std::uint64_t page_bytes() { return ::getpagesize(); }

}  // namespace

Replica::Replica(Channel& channel, std::uint64_t job, std::span<std::byte> memory,
                 std::uint64_t offset)
    : channel_(channel), memory_(memory), offset_(offset) {
  [[maybe_unused]] static const int kHasNoneAfterFork = ::pthread_atfork(nullptr, nullptr, [] {
    g_replicas.clear();
    any_ = are_held_ = false;
  });
  ::mprotect(memory.data(), memory.size(), PROT_READ);
  release_all();
  g_replicas.emplace(job, this);
  any_ = true;
  hold_all();
}

Replica::~Replica() {
  release_all();
  std::erase_if(g_replicas, [&](const auto& entry) { return entry.second == this; });
  any_ = !g_replicas.empty();
  hold_all();
}

void Replica::take_all() {
  are_held_ = true;
  claim_faults();
  for (const auto& [job, replica] : g_replicas) {
    replica->channel_.ask<bool>(IslandId::root, request::Lock{JobLockId::replica, true});
  }
  held_until_ = WallClock::now() + patience::kHoldReplica;
}

void Replica::give_up_all() {
  are_held_ = false;
  for (const auto& [job, replica] : g_replicas) {
    replica->send_written();
    replica->channel_.post(IslandId::root, request::Unlock{JobLockId::replica});
  }
  Channel::push();
}

bool Replica::admit_write(const void* address) {
  for (const auto& [job, replica] : g_replicas) {
    const std::uint64_t at = gm_address(address) - gm_address(replica->memory_.data());
    if (at < replica->memory_.size()) {
      hold_all();
      if (replica->written_.size() - replica->protected_again_ == kMostWritablePages) {
        replica->protect_written();
      }
      const std::uint64_t page = replica->written_.emplace_back(round_down(at, page_bytes()));
      return ::mprotect(&replica->memory_[page], page_bytes(), PROT_READ | PROT_WRITE) == 0;
    }
  }
  return false;
}

void Replica::protect_written() {
  for (; protected_again_ < written_.size(); ++protected_again_) {
    ::mprotect(&memory_[written_[protected_again_]], page_bytes(), PROT_READ);
  }
}

void Replica::send_written() {
  protect_written();
  std::ranges::sort(written_);
  written_.erase(std::ranges::unique(written_).begin(), written_.end());
  // The root comes last, so that the lock can follow its pages without a wait.
  for (auto island = channel_.others().rbegin(); island != channel_.others().rend(); ++island) {
    for (const std::uint64_t page : written_) {
      channel_.post(*island, request::Store{offset_ + page}, memory_.subspan(page, page_bytes()));
    }
  }
  written_.clear();
  protected_again_ = 0;
}

}  // namespace shmsim
