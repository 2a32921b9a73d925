// How the bytes of one stripe are read, written and watched, by a PE or by its island's gateway.
#pragma once

#include <cstring>
#include <optional>

#include "device/memory/bank.h"

namespace shmsim {

inline void read_whole(Stripe& stripe, void* into, const std::byte* data, std::uint64_t bytes) {
  const std::uint32_t version = stripe.quiet_version();
  std::memcpy(into, data, bytes);
  if (!stripe.still_at(version)) {  // The second try takes the lock, so it cannot starve.
    const std::lock_guard lock(stripe.lock);
    std::memcpy(into, data, bytes);
  }
}

// After the bytes have changed, and before a reader can see them. Returns who must be told.
inline std::optional<Watchers> note_write(Bank& bank, GmRange piece, const Stamp& stamp) {
  Stripe& stripe = bank.stripe(piece.start);
  bank.stamps.stamp(piece, stamp);
  return stripe.is_watched(piece) ? std::optional(stripe.take_watchers()) : std::nullopt;
}

// It compares and subscribes under one lock, so that no write can fall in between.
inline bool differs_or_watch(Bank& bank, GmRange piece, const std::byte* data,
                             const std::byte* seen, PeId watcher) {
  Stripe& stripe = bank.stripe(piece.start);
  const std::lock_guard lock(stripe.lock);
  const bool differs = std::memcmp(data, seen, piece.bytes) != 0;
  if (!differs) {
    stripe.watch(piece, watcher);
  }
  return differs;
}

}  // namespace shmsim
