#include "device/memory/port.h"

#include <array>
#include <cstring>

#include "device/memory/bank_access.h"
#include "device/memory/global_memory.h"
#include "device/order/observer.h"
#include "device/order/parking.h"
#include "device/os/move_bytes.h"
#include "device/os/process.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

constexpr std::uint64_t kLongestFlag = 512;

void wake_watchers(const Stripe::Watchers& watchers, Fabric* fabric, Time time) {
  if (fabric == nullptr) {
    the<Parking>().suspect_change();
    return;
  }
  for_each_watcher(watchers, fabric->members(), [&](PeId pe) { fabric->tell_of_write(pe, time); });
}

// Only its own PE's machine sees a device's private memory.
[[gnu::noinline]] void settle_before_writing(const Place& place, GmAddress address) {
  if (place.fabric != nullptr || window_at(address) == nullptr) {
    Channel::settle();
  }
}

// Changes a piece that lies in one stripe of this island.
template <typename Change>
void write_piece(const Place& place, GmRange piece, const Stamp& stamp, Change change) {
  if (Channel::has_posts()) [[unlikely]] {
    settle_before_writing(place, piece.start);
  }
  Stripe& stripe = place.bank->stripe(piece.start);
  if (place.fabric != nullptr) {
    stripe.begin_write();
  }
  change(place.data);
  const std::optional<Stripe::Watchers> watchers = note_write(*place.bank, piece, stamp);
  if (place.fabric != nullptr) {
    stripe.end_write();
  }
  if (watchers) {
    wake_watchers(*watchers, place.fabric, stamp.time);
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
  } else if (place.is_remote()) [[unlikely]] {
    return read_remote(into, {from, bytes});
  } else {
    // Of two PEs that each set a flag and then read the other's, one must see it.
    if (bytes <= kLongestFlag) {
      Channel::settle();
    }
    memory_.peek(into, {from, bytes});
  }
  place.bank->stamps.find({from, bytes}, since(), latest_read_);
}

void Port::read_remote(void* into, GmRange range) {
  const Window& window = *memory_.window_at(range.start);
  const std::uint64_t bytes =
      std::min({range.bytes, Outbox::kMostPayload, window.stride - window.offset(range.start)});
  memory_.remote({range.start, bytes}).read(into, since(), latest_read_);
  if (bytes < range.bytes) {
    read(static_cast<std::byte*>(into) + bytes, range.start + bytes, range.bytes - bytes);
  }
}

void Port::write(GmAddress to, const void* from, std::uint64_t bytes) {
  to = memory_.unaliased(to);
  for_each_stripe_piece({to, bytes}, [&](GmRange piece) {
    const auto fill = [&](std::byte* data) {
      std::memmove(data, static_cast<const std::byte*>(from) + (piece.start - to), piece.bytes);
    };
    if (const Place place = memory_.place_of(piece.start); place.is_remote()) [[unlikely]] {
      memory_.remote(piece).write(own_stamp(), fill);
    } else {
      write_piece(place, piece, own_stamp(), fill);
    }
  });
}

void Port::copy(GmAddress to, GmAddress from, std::uint64_t bytes, std::uint64_t whole_bytes) {
  const MoveBytes move = mover_for(std::max(bytes, whole_bytes));
  to = memory_.unaliased(to);
  from = memory_.unaliased(from);
  // Fewer questions, but a piece's stamp may then follow a write that only a later piece has read.
  if (bytes > Stripe::kBytes && memory_.place_of(from).is_remote() && !settings().takes_turns())
      [[unlikely]] {
    return copy_in_two_steps({to, bytes}, from);
  }
  for_each_stripe_piece({to, bytes}, [&](GmRange piece) {
    const GmRange read_range{from + (piece.start - to), piece.bytes};
    const Place source = memory_.place_of(read_range.start);
    const Place target = memory_.place_of(piece.start);
    // One that runs past the end of its owner's part may end on another island.
    if (source.is_remote() || (source.fabric != nullptr && source.fabric->channel() &&
                               memory_.place_of(read_range.start + (piece.bytes - 1)).is_remote()))
        [[unlikely]] {
      return copy_in_two_steps(piece, read_range.start);
    }
    source.bank->stamps.find(read_range, since(), latest_read_);
    if (target.is_remote()) [[unlikely]] {
      memory_.remote(piece).write(own_stamp(),
                                  [&](std::byte* data) { memory_.peek(data, read_range); });
    } else if (source.fabric == nullptr) {
      write_piece(target, piece, own_stamp(),
                  [&](std::byte* data) { move(data, source.data, piece.bytes); });
    } else if (!try_shared_copy(target, piece, source, read_range.start, own_stamp(), move)) {
      copy_in_two_steps(piece, read_range.start);
    }
  });
}

void Port::copy_in_two_steps(GmRange to, GmAddress from) {
  static std::array<std::byte, Outbox::kMostPayload> bounce;
  for (std::uint64_t done = 0; done < to.bytes; done += bounce.size()) {
    const std::uint64_t bytes = std::min<std::uint64_t>(to.bytes - done, bounce.size());
    read(bounce.data(), from + done, bytes);
    write(to.start + done, bounce.data(), bytes);
  }
}

void Port::update(GmRange range, Change change) {
  range.start = memory_.unaliased(range.start);
  for_each_stripe_piece(range, [&](GmRange piece) {
    const std::uint64_t offset = piece.start - range.start;
    if (const Place place = memory_.place_of(piece.start); place.is_remote()) [[unlikely]] {
      memory_.remote(piece).update(own_stamp(), [&](std::byte* data, const Stamp& last) {
        latest_read_ = last.time > since() ? last : latest_read_;
        change(data, offset, piece.bytes);
      });
    } else {
      write_piece(place, piece, own_stamp(), [&](std::byte* data) {
        place.bank->stamps.find(piece, since(), latest_read_);
        change(data, offset, piece.bytes);
      });
    }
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
