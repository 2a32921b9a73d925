#include "device/memory/port.h"

#include <array>
#include <cstring>
#include <span>

#include "device/base/prefetch.h"
#include "device/memory/bank_access.h"
#include "device/memory/global_memory.h"
#include "device/order/observer.h"
#include "device/order/parking.h"
#include "device/os/process.h"
#include "device/settings/settings.h"
#include "device/workers/workers.h"

namespace shmsim {
namespace {

constexpr std::uint64_t kLongestFlag = 512;
// A long copy is shared out in runs of whole stripes, no two of which have the same lock.
constexpr std::uint64_t kShortestRun = 8 * Stripe::kBytes;
constexpr std::uint64_t kLongestRun = 32 * Stripe::kBytes;
constexpr std::size_t kMostPieces = kLongestRun / Stripe::kBytes + 1;
static_assert(kMostPieces <= std::tuple_size_v<decltype(Bank::stripes)>);

void wake_watchers(const Watchers& watchers, Fabric* fabric, Time time) {
  if (fabric == nullptr) {
    the<Parking>().suspect_change();
    return;
  }
  watchers.for_each([&](PeId pe) { fabric->tell_of_write(pe, time); });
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
  const std::optional<Watchers> watchers = note_write(*place.bank, piece, stamp);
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
  extent.for_each_row([&](std::uint64_t start) {
    const void* row = space != Space::gm ? local(space, LocalAddress(start))
                      : is_detached_     ? to_pointer(GmAddress{start})
                                         : memory_.place_of(GmAddress{start}).data;
    prefetch_lines</*kForWriting=*/false, /*kLocality=*/2>(row, extent.row_bytes);
  });
}

Port Port::detached() const {
  Port port = *this;
  port.is_detached_ = true;
  return port;
}

void Port::note_read(const Extent& extent) {
  const StampTable& stamps = memory_.private_bank().stamps;
  if (stamps.has_any_after(since())) {
    extent.for_each_row([&](std::uint64_t row) {
      stamps.find({GmAddress{row}, extent.row_bytes}, since(), latest_read_);
    });
  }
}

void Port::read(void* into, GmAddress from, std::uint64_t bytes) {
  if (is_detached_) {
    std::memcpy(into, to_pointer(from), bytes);
    return;
  }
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
  const bool is_apart = !GmRange{to, bytes}.overlaps({from, bytes});
  for (std::uint64_t done = 0; done < bytes;) {
    const GmRange run{to + done,
                      std::min(bytes - done, kLongestRun - raw(to + done) % Stripe::kBytes)};
    if (run.bytes < kShortestRun || !is_apart || !try_copy_side_by_side(run, from + done, move)) {
      copy_in_pieces(run, from + done, move);
    }
    done += run.bytes;
  }
}

// Workers only move bytes. All the run's locks are held meanwhile, so that a reader never sees a
// later piece without the earlier ones. It waits for none of them, as two such copies could wait
// for each other.
bool Port::try_copy_side_by_side(GmRange to, GmAddress from, MoveBytes move) {
  const auto lies_in_one_bank = [&](const Place& place, GmAddress start) {
    const GmAddress last = start + (to.bytes - 1);
    return !place.is_remote() && window_at(start) != nullptr &&
           window_at(last) == window_at(start) && memory_.place_of(last).bank == place.bank;
  };
  const Place target = memory_.place_of(to.start);
  const Place source = memory_.place_of(from);
  if (!the<Workers>().are_available() || !lies_in_one_bank(target, to.start) ||
      !lies_in_one_bank(source, from) || (target.fabric != nullptr && target.bank == source.bank) ||
      Channel::has_posts()) {
    return false;
  }
  struct Piece {
    GmRange range;
    GmRange read;
    std::array<std::uint32_t, 2> versions;  // Of the stripes at the two ends of what it reads.
    Time time;
    std::optional<Watchers> watchers;
  };
  const auto end_of = [&](const Piece& piece, int end) -> Stripe& {
    return source.bank->stripe(piece.read.start + end * (piece.read.bytes - 1));
  };
  std::array<Piece, kMostPieces> room;
  std::size_t count = 0;
  for_each_stripe_piece(to, [&](GmRange range) {
    Piece& piece = room[count++];
    piece.range = range;
    piece.read = {from + (range.start - to.start), range.bytes};
    if (source.fabric != nullptr) {
      piece.versions = {end_of(piece, 0).quiet_version(), end_of(piece, 1).quiet_version()};
    }
  });
  const std::span pieces(room.data(), count);
  const auto unlock = [&](std::span<const Piece> locked) {
    for (const Piece& piece : locked) {
      target.bank->stripe(piece.range.start).end_write();
    }
  };
  for (std::size_t locked = 0; target.fabric != nullptr && locked < count; ++locked) {
    if (!target.bank->stripe(pieces[locked].range.start).try_begin_write()) {
      unlock(pieces.first(locked));
      return false;
    }
  }
  for (Piece& piece : pieces) {
    source.bank->stamps.find(piece.read, since(), latest_read_);
    piece.time = done();
    piece.watchers = note_write(*target.bank, piece.range, own_stamp());
  }
  the<Workers>().share(to.bytes, Stripe::kBytes / 2, [&](std::uint64_t first, std::uint64_t end) {
    move(target.data + first, source.data + first, end - first);
  });
  if (target.fabric != nullptr) {
    unlock(pieces);
  }
  for (const Piece& piece : pieces) {
    if (source.fabric != nullptr && !(end_of(piece, 0).still_at(piece.versions[0]) &&
                                      end_of(piece, 1).still_at(piece.versions[1]))) {
      copy_in_two_steps(piece.range, piece.read.start);
    }
    if (piece.watchers) {
      wake_watchers(*piece.watchers, target.fabric, piece.time);
    }
  }
  return true;
}

void Port::copy_in_pieces(GmRange to, GmAddress from, MoveBytes move) {
  for_each_stripe_piece(to, [&](GmRange piece) {
    const GmRange read_range{from + (piece.start - to.start), piece.bytes};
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
