#include "bootstrap/hub.h"

#include <fcntl.h>

#include <array>
#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>

#include "bootstrap/endpoint.h"
#include "bootstrap/framing.h"
#include "bootstrap/guest.h"
#include "bootstrap/meeting.h"
#include "bootstrap/memory_file.h"
#include "device/base/patience.h"

namespace shmsim::bootstrap {
namespace {

using namespace std::chrono_literals;
using Tcp = asio::ip::tcp;

// Callers that have not said hello, beyond one for each PE. Past this many the oldest is dropped; a
// PE would call again.
constexpr std::size_t kMostStrangers = 128;

}  // namespace

class Hub::Server final : public Switchboard {
 public:
  Server(Descriptor listener, const rendezvous::Hello& own, const Secret& secret)
      : most_strangers_(own.pes() + kMostStrangers), meeting_(own, secret, *this) {
    acceptor_.assign(Tcp::v6(), listener.get());  // Either family's addresses fit.
    listener_guard_.emplace(listener.release());
    accept();
    thread_ = start_thread_without_signals([this] { run(); });
  }

  ~Server() {
    asio::post(context_, [this] { retiring_ = true; });
    thread_.join();
    stop_listening();
  }

  void send(CallerId caller, Frame frame, Then then) override {
    const auto found = connections_.find(caller);
    if (found == connections_.end()) {
      return;
    }
    found->second->dismissed = then == Then::hang_up;
    ++unsent_;
    asio::async_write(
        found->second->socket, asio::buffer(*frame),
        [this, caller, frame, then, connection = found->second](std::error_code, std::size_t) {
          --unsent_;
          if (then == Then::hang_up) {
            hang_up(caller);
          }
        });
  }

  void hang_up(CallerId caller) override {
    strangers_.erase(caller);
    if (const auto entry = connections_.extract(caller)) {
      // Pending reads and writes now fail, and the last of them frees the connection.
      ::shutdown(entry.mapped()->socket.native_handle(), SHUT_RDWR);
    }
  }

  std::string ip_called_by(CallerId caller) override {
    const auto found = connections_.find(caller);
    return found != connections_.end() ? ip_of(found->second->socket.native_handle()) : "";
  }

  void stop_listening() override {
    if (acceptor_.is_open()) {
      ::shutdown(acceptor_.native_handle(), SHUT_RDWR);  // Also for other copies of the socket.
      listener_guard_.reset();
      acceptor_.close();
    }
  }

  void limit_round(std::chrono::milliseconds limit) override {
    const auto deadline = std::chrono::steady_clock::now() + limit;
    if (deadline_ && *deadline_ <= deadline) {
      return;
    }
    deadline_ = deadline;
    round_timer_.expires_at(deadline);
    round_timer_.async_wait([this, deadline](std::error_code) {
      if (deadline_ == deadline) {
        meeting_.time_is_up();
      }
    });
  }

  void end_round() override {
    deadline_.reset();
    round_timer_.cancel();
  }

 private:
  struct Connection {
    explicit Connection(Tcp::socket accepted) : socket(std::move(accepted)) {
      ::fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
    }

    Tcp::socket socket;
    ClosedInChildren guard{socket.native_handle()};
    FrameReader reader{kMaxRequestBytes};
    std::array<char, 2048> buffer{};
    bool dismissed = false;  // Its last answer is on the way.
  };

  void run() {
    while (!retiring_) {
      context_.run_one();
    }
    const auto last_moment = std::chrono::steady_clock::now() + patience::kFarewell;
    while ((unsent_ != 0 || meeting_.owes_explanations()) &&
           context_.run_one_until(last_moment) != 0) {
    }
  }

  void accept() {
    acceptor_.async_accept([this](std::error_code error, Tcp::socket socket) {
      if (!acceptor_.is_open()) {
        return;
      }
      if (error) {
        return make_room(error);
      }
      const CallerId caller{next_caller_++};
      strangers_.insert(caller);
      read(caller, connections_[caller] = std::make_shared<Connection>(std::move(socket)));
      if (strangers_.size() > most_strangers_) {
        hang_up(*strangers_.begin());
      }
      accept();
    });
  }

  // Out of descriptors. After a pause, in which any PE says hello, the silent callers go.
  void make_room(std::error_code why) {
    pause_timer_.expires_after(patience::kCallAgain);
    pause_timer_.async_wait([this, why, before = connections_.size()](std::error_code) {
      if (strangers_.empty() && connections_.size() == before && !meeting_.is_assembled()) {
        meeting_.fail(Error(Cause::out_of_resources, "PE 0 cannot accept more PEs: " +
                                                         why.message() + " (see 'ulimit -n')"));
        spare_ = {};
      }
      while (!strangers_.empty()) {
        hang_up(*strangers_.begin());
      }
      accept();
    });
  }

  void read(CallerId caller, const std::shared_ptr<Connection>& connection) {
    connection->socket.async_read_some(
        asio::buffer(connection->buffer),
        [this, caller, connection](std::error_code error, std::size_t bytes) {
          if (!error && deliver(caller, *connection, bytes)) {
            return read(caller, connection);
          }
          hang_up(caller);
          meeting_.lost(caller);
        });
  }

  // False if the caller does not speak the protocol.
  bool deliver(CallerId caller, Connection& connection, std::size_t bytes) {
    connection.reader.feed({connection.buffer.data(), bytes});
    try {
      while (const auto message = connection.reader.next()) {
        if (connection.dismissed || !connections_.contains(caller)) {
          return false;
        }
        meeting_.receive(caller, *message);
      }
    } catch (const FrameReader::TooLong&) {
      return false;
    }
    if (meeting_.is_seated(caller)) {
      strangers_.erase(caller);
    }
    return true;
  }

  asio::io_context context_{1};
  asio::executor_work_guard<asio::io_context::executor_type> running_{context_.get_executor()};
  Tcp::acceptor acceptor_{context_};
  std::optional<ClosedInChildren> listener_guard_;
  // Given up when no caller can be accepted, so that each in turn can still be told why.
  Descriptor spare_ = create_memory_file("shmsim-spare", 0);
  asio::steady_timer round_timer_{context_};
  asio::steady_timer pause_timer_{context_};
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  std::map<CallerId, std::shared_ptr<Connection>> connections_;
  std::set<CallerId> strangers_;
  const std::size_t most_strangers_;
  std::uint64_t next_caller_ = 0;
  std::size_t unsent_ = 0;
  bool retiring_ = false;
  Meeting meeting_;
  std::thread thread_;
};

Hub::Hub(Descriptor listener, const rendezvous::Hello& own, const Secret& secret)
    : server_(std::make_unique<Server>(std::move(listener), own, secret)) {}

Hub::~Hub() = default;

}  // namespace shmsim::bootstrap
