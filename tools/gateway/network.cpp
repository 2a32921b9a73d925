#include "tools/gateway/network.h"

#include <fmt/core.h>
#include <ifaddrs.h>
#include <linux/filter.h>
#include <netdb.h>
#include <sys/socket.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <stdexcept>

namespace shmsim::gateway {
namespace {

constexpr unsigned kHandler = 0;

// The user's own values stand.
constexpr std::pair<const char*, const char*> kUcxDefaults[] = {
    {"UCX_TLS", "^sm"},
    // A full batch then goes, and is served, without a copy of UCX's.
    {"UCX_TCP_TX_SEG_SIZE", "2M"},
    {"UCX_TCP_RX_SEG_SIZE", "2M"},
    {"UCX_ZCOPY_THRESH", "8K"},
    {"UCX_TCP_ALLOC", "mmap,heap"},
    {"UCX_TCP_CONN_NB", "y"},
    {"UCX_TCP_MAX_NUM_EPS", "inf"},
    // The heartbeats decide, as --host-timeout says.
    {"UCX_TCP_KEEPIDLE", "inf"},
    {"UCX_KEEPALIVE_INTERVAL", "inf"},
};

void require(ucs_status_t status, const char* action) {
  if (status != UCS_OK) {
    throw std::runtime_error(fmt::format("UCX cannot {}: {}", action, ucs_status_string(status)));
  }
}

std::string device_with(const std::string& ip) {
  ifaddrs* first = nullptr;
  ::getifaddrs(&first);
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> list(first, ::freeifaddrs);
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    char text[NI_MAXHOST];
    if (entry->ifa_addr != nullptr &&
        ::getnameinfo(entry->ifa_addr, sizeof(sockaddr_in6), text, sizeof text, nullptr, 0,
                      NI_NUMERICHOST) == 0 &&
        ip == text) {
      const std::string name = entry->ifa_name;
      return name.substr(0, name.find(':'));  // Without the label of a further address.
    }
  }
  return ip.starts_with("127.") ? "lo" : "all";
}

int socket_option(int socket, int name) {
  int value = 0;
  socklen_t bytes = sizeof value;
  ::getsockopt(socket, SOL_SOCKET, name, &value, &bytes);
  return value;
}

}  // namespace

struct Network::Parcel {
  Peer& peer;
  Head head;
  std::vector<std::byte> owned;
};

Network::Network(const std::string& ip) {
  for (const auto& [name, value] : kUcxDefaults) {
    ::setenv(name, value, 0);
  }
  ::setenv("UCX_NET_DEVICES", device_with(ip).c_str(), 0);
  ucp_params_t features{};
  features.field_mask = UCP_PARAM_FIELD_FEATURES;
  features.features = UCP_FEATURE_AM | UCP_FEATURE_WAKEUP;
  require(ucp_init(&features, nullptr, &context_), "start");
  const ucp_worker_params_t usual{};
  require(ucp_worker_create(context_, &usual, &worker_), "open the network");

  ucp_am_handler_param_t handler{};
  handler.field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB |
                       UCP_AM_HANDLER_PARAM_FIELD_ARG | UCP_AM_HANDLER_PARAM_FIELD_FLAGS;
  handler.id = kHandler;
  handler.flags = UCP_AM_FLAG_WHOLE_MSG;
  handler.arg = this;
  handler.cb = [](void* network, const void* head, std::size_t head_bytes, void* body,
                  std::size_t body_bytes, const ucp_am_recv_param_t* how) {
    if ((how->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV) == 0) {
      static_cast<Network*>(network)->receive({static_cast<const std::byte*>(head), head_bytes},
                                              {static_cast<const std::byte*>(body), body_bytes});
    }
    return UCS_OK;
  };
  require(ucp_worker_set_am_recv_handler(worker_, &handler), "take active messages");
}

std::string Network::address() const {
  ucp_worker_attr_t attributes{};
  attributes.field_mask = UCP_WORKER_ATTR_FIELD_ADDRESS | UCP_WORKER_ATTR_FIELD_ADDRESS_FLAGS;
  attributes.address_flags = UCP_WORKER_ADDRESS_FLAG_NET_ONLY;
  require(ucp_worker_query(worker_, &attributes), "tell its address");
  std::string bytes(reinterpret_cast<const char*>(attributes.address), attributes.address_length);
  ucp_worker_release_address(worker_, attributes.address);
  return bytes;
}

void Network::connect(IslandId own, std::span<const std::string> addresses, std::uint64_t key) {
  own_ = own;
  key_ = key;
  peers_.resize(addresses.size());
  for (std::uint32_t island = 0; island < peers_.size(); ++island) {
    Peer& peer = peers_[island];
    peer.network = this;
    peer.island = IslandId{island};
    ucp_ep_params_t how{};
    how.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                     UCP_EP_PARAM_FIELD_ERR_HANDLER;
    how.address = reinterpret_cast<const ucp_address_t*>(addresses[island].data());
    how.err_mode = UCP_ERR_HANDLING_MODE_PEER;
    how.err_handler = {[](void* lost, ucp_ep_h, ucs_status_t) { static_cast<Peer*>(lost)->fail(); },
                       &peer};
    if (peer.island != own && ucp_ep_create(worker_, &how, &peer.endpoint) != UCS_OK) {
      peer.fail();
    }
  }
}

// UCX has no call for this, so its listening sockets get a filter that drops every packet.
void Network::turn_callers_away() {
  sock_filter drop = BPF_STMT(BPF_RET | BPF_K, 0);
  const sock_fprog filter{1, &drop};
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int socket = std::stoi(entry.path().filename());
    if (socket_option(socket, SO_ACCEPTCONN) != 0 && socket_option(socket, SO_DOMAIN) != AF_UNIX) {
      ::setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter);
    }
  }
}

void Network::Peer::fail() {
  endpoint = nullptr;
  network->on_failure(island);
}

void Network::send(IslandId to, const Label& label, std::vector<std::byte> body) {
  const Bytes bytes = body;
  dispatch(to, label, std::move(body), bytes);
}

void Network::lend(IslandId to, const Label& label, Bytes body) { dispatch(to, label, {}, body); }

void Network::dispatch(IslandId to, const Label& label, std::vector<std::byte> owned, Bytes body) {
  Peer& peer = peers_[raw(to)];
  if (peer.endpoint == nullptr) {
    return;
  }
  std::unique_ptr<Parcel> parcel(
      new Parcel{peer, {key_, peer.sent++, own_, label}, std::move(owned)});
  ucp_request_param_t how{};
  how.op_attr_mask =
      UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA | UCP_OP_ATTR_FIELD_FLAGS;
  how.flags = UCP_AM_SEND_FLAG_EAGER;
  how.user_data = parcel.get();
  how.cb.send = [](void* request, ucs_status_t, void* data) {
    const std::unique_ptr<Parcel> sent(static_cast<Parcel*>(data));
    --sent->peer.under_way;
    ucp_request_free(request);
  };
  ucs_status_ptr_t request = ucp_am_send_nbx(peer.endpoint, kHandler, &parcel->head,
                                             sizeof parcel->head, body.data(), body.size(), &how);
  if (UCS_PTR_IS_ERR(request)) {
    peer.fail();
  } else if (request != nullptr) {
    ++parcel.release()->peer.under_way;
  }
}

void Network::receive(Bytes head_bytes, Bytes body) {
  if (head_bytes.size() != sizeof(Head)) {
    return;
  }
  const auto head = take<Head>(head_bytes);
  if (head.key != key_ || raw(head.from) >= peers_.size()) {
    return;
  }
  Peer& peer = peers_[raw(head.from)];
  if (head.sequence != peer.received) {
    peer.early[head.sequence] = {head.label, {body.begin(), body.end()}};
    return;
  }
  on_message(head.from, head.label, body);
  while (const auto next = peer.early.extract(++peer.received)) {
    on_message(head.from, next.mapped().first, next.mapped().second);
  }
}

int Network::descriptor() const {
  int events = -1;
  require(ucp_worker_get_efd(worker_, &events), "wait for messages");
  return events;
}

bool Network::progress() { return ucp_worker_progress(worker_) != 0; }

bool Network::arm() { return ucp_worker_arm(worker_) != UCS_ERR_BUSY; }

}  // namespace shmsim::gateway
