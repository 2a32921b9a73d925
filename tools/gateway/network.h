// Messages between the gateways of one job, as UCX's active messages. They arrive in order.
#pragma once

#include <ucp/api/ucp.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "device/islands/requests.h"

namespace shmsim::gateway {

struct Label {
  enum class Kind : std::uint32_t { heartbeat, batch, reply, ended, done };

  Kind kind;
  PeId pe = {};  // Whose batch it is, or who has ended.
  std::uint32_t tray = 0;
  std::uint32_t answer_bytes = 0;
};

class Network {
 public:
  // Unless UCX's own variables choose, it uses the device that has this address. Throws
  // std::runtime_error.
  explicit Network(const std::string& ip);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  std::string address() const;
  void connect(IslandId own, std::span<const std::string> addresses, std::uint64_t key);
  // For when all gateways have heard from each other. UCX trusts whoever reaches its ports.
  static void turn_callers_away();

  std::function<void(IslandId from, const Label&, Bytes body)> on_message;
  std::function<void(IslandId)> on_failure;

  void send(IslandId to, const Label& label, std::vector<std::byte> body);
  // The bytes must stay until the other side has had them.
  void lend(IslandId to, const Label& label, Bytes body);
  bool is_sending(IslandId to) const { return peers_[raw(to)].under_way != 0; }

  // Does some of its work, and returns whether there was any.
  bool progress();
  // Returns false if there is more work. Otherwise the descriptor will tell when there is.
  bool arm();
  int descriptor() const;

 private:
  struct Head {
    std::uint64_t key;
    std::uint64_t sequence;
    IslandId from;
    Label label;
  };
  struct Peer {
    Network* network = nullptr;
    IslandId island{};
    ucp_ep_h endpoint = nullptr;  // Null once it has failed.
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    std::uint32_t under_way = 0;
    // UCX promises no order, so these wait for their turn.
    std::map<std::uint64_t, std::pair<Label, std::vector<std::byte>>> early;

    void fail();
  };
  struct Parcel;

  void dispatch(IslandId to, const Label& label, std::vector<std::byte> owned, Bytes body);
  void receive(Bytes head_bytes, Bytes body);

  ucp_context_h context_ = nullptr;
  ucp_worker_h worker_ = nullptr;
  IslandId own_{};
  std::uint64_t key_ = 0;
  std::vector<Peer> peers_;
};

}  // namespace shmsim::gateway
