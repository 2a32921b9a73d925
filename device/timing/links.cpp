#include "device/timing/links.h"

#include <algorithm>

#include "device/timing/ledger.h"

namespace shmsim {
namespace {

using PortLedger = Ledger<1024>;

enum WireKind : std::uint32_t { kDirect, kDiePair, kRoce };

constexpr std::uint32_t kDiePairPort = LinkFigures::kMaxPorts;
constexpr std::uint32_t kRocePort = kDiePairPort + 1;
constexpr std::uint64_t kPorts = kRocePort + 1;
constexpr std::uint64_t kLedgersPerPe = 2 * kPorts;  // The outgoing, and then the incoming.

}  // namespace

std::size_t Links::state_bytes(std::uint32_t members) {
  return members * kLedgersPerPe * sizeof(PortLedger);
}

Time Links::book(std::byte* state, const Booking& booking) {
  return reinterpret_cast<PortLedger*>(state)[booking.ledger].book(booking.start, booking.service,
                                                                   booking.alone);
}

Links::Links(const LinkFigures& figures, PeId self, std::uint32_t members,
             std::uint32_t pes_per_server, std::span<std::byte> state)
    : figures_(figures),
      self_(raw(self)),
      server_size_(pes_per_server == 0 ? members : std::min(members, pes_per_server)),
      state_(state.data()) {
  const auto wire = [&](const Path& path) {
    return Wire{path.rate.scaled(figures.read_efficiency),
                path.rate.scaled(figures.write_efficiency), path.latency};
  };
  wires_[kDirect] = wire(figures.port);
  wires_[kDiePair] = wire(figures.die_pair);
  wires_[kRoce] = wire(figures.roce);
}

Links::Route Links::route(std::uint32_t from, std::uint32_t to, Network network) const {
  if (network == Network::roce || from / server_size_ != to / server_size_) {
    return {kRocePort, kRoce};
  }
  if (from / figures_.dies_per_card == to / figures_.dies_per_card) {
    return {kDiePairPort, kDiePair};
  }
  const std::uint32_t distance = to > from ? to - from : to + server_size_ - from;
  return {(distance - 1) % figures_.ports, kDirect};
}

Passage Links::carry(PeId peer, Direction direction, Network network, std::uint64_t bytes,
                     Time start, Duration alone, Duration idle) {
  const bool reads = direction == Direction::read;
  const std::uint32_t from = reads ? raw(peer) : self_;
  const std::uint32_t to = reads ? self_ : raw(peer);
  const auto [port, kind] = route(from, to, network);
  const Wire& wire = wires_[kind];
  // A read is a request and its answer; a write is over once it has been acknowledged.
  const Duration round_trip = 2 * wire.latency;
  if (bytes == 0) {
    return {start + alone, round_trip};
  }
  const Duration service = (reads ? wire.read : wire.write).time_for(bytes);
  alone = std::max(alone, service) + idle;
  const auto book_at = [&](std::uint32_t owner, std::uint64_t ledger) {
    const Booking booking{owner * kLedgersPerPe + ledger, start, service, alone};
    const auto end = book_elsewhere ? book_elsewhere(PeId{owner}, booking) : std::nullopt;
    return end ? *end : book(state_, booking);
  };
  const Time left = book_at(from, port);
  const Time entered = book_at(to, kPorts + port);
  return {std::max(left, entered), round_trip};
}

}  // namespace shmsim
