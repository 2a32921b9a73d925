#include "device/memory/port.h"

#include <array>
#include <bit>
#include <cstring>

#include "device/memory/global_memory.h"
#include "device/order/observer.h"
#include "device/order/parking.h"
#include "device/os/move_bytes.h"
#include "device/os/process.h"

namespace shmsim {
namespace {

void wake_watchers(const Stripe::Watchers& watchers, Fabric* fabric, Time time) {
  if (fabric == nullptr) {
    the<Parking>().suspect_change();
    return;
  }
  for (std::uint32_t word = 0; word < watchers.size(); ++word) {
    for (std::uint64_t bits = watchers[word]; bits != 0; bits &= bits - 1) {
      for (std::uint32_t pe = word * 64 + std::countr_zero(bits); pe < fabric->members();
           pe += Stripe::kWatcherBits) {
        fabric->tell_of_write(PeId{pe}, time);
      }
    }
  }
}

// Changes a piece that lies in one stripe. The stamp is in place before a reader can see the bytes.
template <typename Change>
void write_piece(const Place& place, GmRange piece, const Stamp& stamp, Change change) {
  Stripe& stripe = place.bank->stripe(piece.start);
  if (place.fabric != nullptr) {
    stripe.begin_write();
  }
  change(place.data);
  place.bank->stamps.stamp(piece, stamp);
  const bool is_watched = stripe.is_watched(piece);
  const Stripe::Watchers watchers = is_watched ? stripe.take_watchers() : Stripe::Watchers{};
  if (place.fabric != nullptr) {
    stripe.end_write();
  }
  if (is_watched) {
    wake_watchers(watchers, place.fabric, stamp.time);
  }
}

// Copies into one stripe without locking the source, as two such copies could wait for each other.
// Returns false if the source changed meanwhile.
bool try_shared_copy(const Place& target, GmRange piece, const Place& source, GmAddress from,
                     const Stamp& stamp, MoveBytes move) {
  const Stripe* locked = target.fabric != nullptr ? &target.bank->stripe(piece.start) : nullptr;
  Stripe& first = source.bank->stripe(from);
  Stripe& last = source.bank->stripe(from + (piece.bytes - 1));
  const std::uint32_t first_version = first.quiet_version() + (&first == locked ? 1 : 0);
  const std::uint32_t last_version = last.quiet_version() + (&last == locked ? 1 : 0);
  bool whole = false;
  write_piece(target, piece, stamp, [&](std::byte* data) {
    move(data, source.data, piece.bytes);
    whole = first.still_at(first_version) && last.still_at(last_version);
  });
  return whole;
}

}  // namespace

void Port::warm(Space space, const Extent& extent) const {
  constexpr std::uint64_t kHostLineBytes = 64;
  extent.for_each_row([&](std::uint64_t start) {
    const std::byte* row = space == Space::gm ? memory_.place_of(GmAddress{start}).data
                                              : local(space, LocalAddress(start));
    for (std::uint64_t at = 0; at < extent.row_bytes; at += kHostLineBytes) {
      __builtin_prefetch(row + at, 0, 2);
    }
  });
}

void Port::read(void* into, GmAddress from, std::uint64_t bytes) {
  from = memory_.unaliased(from);
  const Place place = memory_.place_of(from);
  if (place.fabric == nullptr) {
    std::memcpy(into, place.data, bytes);
  } else {
    memory_.peek(into, {from, bytes});
  }
  place.bank->stamps.find({from, bytes}, std::max(start_, latest_read_.time), latest_read_);
}

void Port::write(GmAddress to, const void* from, std::uint64_t bytes) {
  to = memory_.unaliased(to);
  for_each_stripe_piece({to, bytes}, [&](GmRange piece) {
    write_piece(memory_.place_of(piece.start), piece, own_stamp(), [&](std::byte* data) {
      std::memmove(data, static_cast<const std::byte*>(from) + (piece.start - to), piece.bytes);
    });
  });
}

void Port::copy(GmAddress to, GmAddress from, std::uint64_t bytes, std::uint64_t whole_bytes) {
  const MoveBytes move = mover_for(std::max(bytes, whole_bytes));
  to = memory_.unaliased(to);
  from = memory_.unaliased(from);
  for_each_stripe_piece({to, bytes}, [&](GmRange piece) {
    const GmRange read_range{from + (piece.start - to), piece.bytes};
    const Place source = memory_.place_of(read_range.start);
    source.bank->stamps.find(read_range, std::max(start_, latest_read_.time), latest_read_);
    const Place target = memory_.place_of(piece.start);
    if (source.fabric == nullptr) {
      write_piece(target, piece, own_stamp(),
                  [&](std::byte* data) { move(data, source.data, piece.bytes); });
    } else if (!try_shared_copy(target, piece, source, read_range.start, own_stamp(), move)) {
      static std::array<std::byte, Stripe::kBytes> bounce;
      read(bounce.data(), read_range.start, piece.bytes);
      write(piece.start, bounce.data(), piece.bytes);
    }
  });
}

void Port::update(GmRange range, Change change) {
  range.start = memory_.unaliased(range.start);
  for_each_stripe_piece(range, [&](GmRange piece) {
    write_piece(memory_.place_of(piece.start), piece, own_stamp(), [&](std::byte* data) {
      memory_.find_stamp(piece, std::max(start_, latest_read_.time), latest_read_);
      change(data, piece.start - range.start, piece.bytes);
    });
  });
}

Time Port::done() const {
  // The bytes were there at the stamp's time, and have only the way back left to go.
  return latest_read_.time > start_ ? std::max(done_, latest_read_.time + (done_ - start_) / 2)
                                    : done_;
}

Stamp Port::own_stamp() const {
  if (agent_.observed()) [[unlikely]] {
    announce(&Observer::on_stamp, agent_, done());
  }
  return {done(), this_pe().value_or(PeId{}), agent_.name()};
}

}  // namespace shmsim
