// The wires between the PEs of a job, as one PE uses them.
//
// Data leaves its PE through one port and enters the other PE through one, and is booked on both:
// that is where a scatter and an incast queue up. Switches in between never block. In a mesh each
// peer has its own port, and a job with more peers than ports shares them in turn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "device/base/units.h"
#include "device/timing/figures.h"

namespace shmsim {

// When the last byte has gone, and how much later the operation is over.
struct Passage {
  Time sent;
  Duration latency;
};

class Links {
 public:
  enum class Direction : std::uint8_t { read, write };
  enum class Network : std::uint8_t { nearest, roce };

  // The use of one port in one direction.
  struct Booking {
    std::uint64_t ledger;  // Its place in the state.
    Time start;
    Duration service;
    Duration alone;
  };

  static std::size_t state_bytes(std::uint32_t members);
  static Time book(std::byte* state, const Booking& booking);  // Returns when it ends.

  // `pes_per_server` is 0 where one server holds all.
  Links(const LinkFigures& figures, PeId self, std::uint32_t members, std::uint32_t pes_per_server,
        std::span<std::byte> state);

  // `alone` is how long the sender needs for the bytes, however fast the link, and `idle` how long
  // it pauses besides. With no bytes, nothing is booked or waited for.
  Passage carry(PeId peer, Direction direction, Network network, std::uint64_t bytes, Time start,
                Duration alone, Duration idle);

  // For a peer whose ports are kept in another state than this.
  std::function<std::optional<Time>(PeId owner, const Booking&)> book_elsewhere;

 private:
  struct Route {
    std::uint32_t port;
    std::uint32_t kind;  // An index of `wires_`.
  };
  struct Wire {
    Rate read;
    Rate write;
    Duration latency;
  };

  Route route(std::uint32_t from, std::uint32_t to, Network network) const;

  const LinkFigures& figures_;
  std::uint32_t self_;
  std::uint32_t server_size_;
  std::array<Wire, 3> wires_;
  std::byte* state_;
};

}  // namespace shmsim
