// The captured work of one or more streams.
//
// Each stream that takes part has a lane. An event that is recorded and waited for during the
// capture becomes a link between two lanes. On replay the first lane runs on the given stream and
// the others on its branches. Invariant: every lane of a finished graph leads back into the first,
// so a replay is over when that lane is.
#pragma once

#include <cstddef>
#include <memory>
#include <variant>
#include <vector>

#include "device/acl/stream.h"

namespace shmsim::acl {

class Graph : public std::enable_shared_from_this<Graph> {
 public:
  static constexpr const char* kNoun = "graph";

  enum class Link : std::size_t {};
  struct Departure {
    Link link;
  };
  struct Arrival {
    Link link;
    Site site;
  };
  using Step = std::variant<Command, Departure, Arrival>;

  struct Lane {
    std::uint32_t stream_id;
    std::vector<Step> steps = {};
    // For each lane, how many of its commands come before this lane's latest step.
    std::vector<std::size_t> commands_before = {};
  };

  Graph(const Device& device, aclmdlRICaptureMode mode, AgentId thread)
      : device(&device), mode(mode), thread(thread) {}

  void take_in(Stream& stream);
  void add(Stream& stream, Command command);
  Link depart(Stream& stream);
  void arrive(Stream& stream, Link link, Site site);

  bool capturing() const { return capturing_; }
  bool began_on(const Stream& stream) const { return lanes_.front().stream_id == stream.id(); }
  // Lets the streams go. Returns false if some lane does not lead back into the first.
  bool finish();
  // Ends a capture that cannot be completed, and with it this object.
  void discard();

  void replay(Stream& stream, Agent& agent, Site site) const;
  const std::vector<Lane>& lanes() const { return lanes_; }

  const Device* const device;
  const aclmdlRICaptureMode mode;
  const AgentId thread;  // That began the capture.
  aclmdlRI handle = nullptr;

 private:
  std::size_t lane_of(const Stream& stream) const;

  std::vector<Lane> lanes_;
  std::vector<std::vector<std::size_t>> commands_before_link_;
  bool capturing_ = true;
};

// Refuses a copy that takes effect at once, where the mode of a running capture forbids it.
void require_allowed_beside_captures(Host& host);

}  // namespace shmsim::acl
