#include "runtime/job/gateway_link.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "bootstrap/mailbox.h"
#include "device/base/installed_prefix.h"
#include "device/islands/setup.h"
#include "device/os/process.h"
#include "proto/gateway.pb.h"
#include "runtime/job/addresses.h"

namespace shmsim {
namespace {

using bootstrap::Descriptor;

// Returns this end of the socket on which it is set up. The gateway leaves its first process at
// once, so the program has no child that it does not know of.
Descriptor start_gateway(int file) {
  std::string path = installed_prefix() / "lib/shmsim/shmsim-gateway";
  int ends[2];
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    bootstrap::throw_system_error("make a socket");
  }
  Descriptor own(ends[0]);
  const Descriptor other(ends[1]);
  const Descriptor clear_of_the_others(::fcntl(file, F_DUPFD_CLOEXEC, kJobFile + 1));
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, other.get(), kSetupSocket);
  ::posix_spawn_file_actions_adddup2(&actions, clear_of_the_others.get(), kJobFile);
  ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY,
                                     0);  // UCX's log.
  char* const arguments[] = {path.data(), nullptr};
  pid_t first = 0;
  const int error = ::posix_spawn(&first, path.c_str(), &actions, nullptr, arguments, environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw JobError(fmt::format("'{}' cannot start: {}", path, std::strerror(error)));
  }
  TEMP_FAILURE_RETRY(::waitpid(first, nullptr, 0));
  return own;
}

template <typename Answer>
Answer converse(const Descriptor& setup, const google::protobuf::MessageLite& message) {
  Answer answer;
  if (!send_message(setup.get(), message) || !receive_message(setup.get(), answer)) {
    throw JobError(
        "shmsim-gateway has ended; a job on several hosts needs UCX's libraries on each");
  }
  if (!answer.trouble().empty()) {
    throw JobError(answer.trouble());
  }
  return answer;
}

gateway::Plan plan_for(const bootstrap::Session& session, const Membership::Roll& roll,
                       const GatewayLink::File& file) {
  const IslandId own = roll.members[raw(roll.self)].island;
  gateway::Plan plan;
  plan.set_island(raw(own));
  for (const Fabric::Member& member : roll.members) {
    plan.add_islands(raw(member.island));
    plan.add_numbers(raw(member.number));
    if (member.island == own) {
      plan.add_processes(member.process.number);
    }
  }
  plan.set_ip(session.own_ip());
  plan.set_folder(folder_of_outputs());
  plan.set_windows_offset(file.windows.offset);
  plan.set_windows_address(raw(file.windows.start));
  plan.set_outboxes_offset(file.outboxes);
  return plan;
}

// Runs this PE's part, and returns what each has to say. It throws the first trouble on all.
std::vector<std::string> together(bootstrap::Session& session, const std::string& host,
                                  FunctionRef<std::string()> step) {
  constexpr char kTrouble = '!';
  std::string own;
  try {
    own = step();
    own.insert(0, own.empty() ? "" : " ");
  } catch (const std::runtime_error& error) {
    own = fmt::format("{}on the host '{}', {}", kTrouble, host, error.what());
    own.resize(std::min(own.size(), bootstrap::Session::kMaxBlobBytes));
  }
  std::vector<std::string> all = session.all_gather(own);
  for (std::string& text : all) {
    if (text.starts_with(kTrouble)) {
      throw JobError(text.substr(1));
    }
    text.erase(0, 1);
  }
  return all;
}

Descriptor call_gateway(const gateway::Card& card) {
  Descriptor socket = bootstrap::call(card.socket(), card.process());
  if (!socket) {
    bootstrap::throw_system_error("reach shmsim-gateway");
  }
  ::fcntl(socket.get(), F_SETFL, 0);
  return socket;
}

}  // namespace

struct GatewayLink::News {
  const Descriptor socket;
  const bootstrap::ClosedInChildren closed_in_children{socket.get()};
  const pid_t process = ::getpid();
  std::mutex mutex = {};  // Held during a call.
  std::function<void()> listener = {};
};

GatewayLink::GatewayLink(bootstrap::Session& session, Membership::Roll& roll, const File& file) {
  const IslandId island = roll.members[raw(roll.self)].island;
  const Membership::Host& host = roll.hosts[raw(island)];
  const bool starts_it = host.first_pe == roll.self;
  Descriptor setup;  // The gateway waits for this host's PEs until it closes.

  const std::vector<std::string> cards = together(session, host.name, [&]() -> std::string {
    if (!starts_it) {
      return {};
    }
    setup = start_gateway(file.descriptor);
    const auto card = converse<gateway::Card>(setup, plan_for(session, roll, file));
    if (card.ByteSizeLong() >= bootstrap::Session::kMaxBlobBytes) {
      throw JobError("UCX's address is too long; name fewer devices in UCX_NET_DEVICES");
    }
    return card.SerializeAsString();
  });
  const auto card_of = [&](const Membership::Host& other) {
    gateway::Card card;
    card.ParseFromString(cards[raw(other.first_pe)]);
    return card;
  };

  together(session, host.name, [&] {
    if (starts_it) {
      gateway::Introductions introductions;
      introductions.set_key(card_of(roll.hosts.front()).key());
      for (const Membership::Host& other : roll.hosts) {
        introductions.add_addresses(card_of(other).address());
        introductions.add_hosts(other.name);
      }
      converse<gateway::Ready>(setup, introductions);
    }
    const auto place = std::ranges::count(std::span(roll.members).first(raw(roll.self)), island,
                                          &Fabric::Member::island);
    roll.channel = std::make_shared<Channel>(
        call_gateway(card_of(host)),
        SparseMemory::of_file("the outbox", Outbox::kBytes, file.descriptor,
                              file.outboxes + place * Outbox::kBytes),
        island, roll.hosts.size(), file.windows);
    news_.reset(new News{call_gateway(card_of(host))});
    return std::string();
  });
}

GatewayLink::~GatewayLink() { watch({}); }

void GatewayLink::watch(std::function<void()> listener) {
  if (::getpid() != news_->process) {
    return;
  }
  const std::lock_guard lock(news_->mutex);
  news_->listener = std::move(listener);
  if (!news_->listener) {
    ::shutdown(news_->socket.get(), SHUT_RD);
    return;
  }
  start_library_thread("shmsim-news", [news = news_] {
    char nothing = 0;
    TEMP_FAILURE_RETRY(::recv(news->socket.get(), &nothing, 1, 0));
    if (const std::lock_guard calling(news->mutex); news->listener) {
      news->listener();
    }
  });
}

}  // namespace shmsim
