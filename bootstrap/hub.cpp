#include "bootstrap/hub.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <array>
#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>
#include <list>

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
  Server(Descriptor listener, const rendezvous::Hello& own, const Protection& protection)
      : protection_(protection),
        most_strangers_(own.pes() + kMostStrangers),
        meeting_(own, protection.secret, *this) {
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
    if (TlsStream* tls = found->second->tls.get()) {
      tls->encrypt(*frame);
      frame = std::make_shared<const std::string>(tls->take_output());
    }
    write(caller, found->second, frame, then);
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
    std::unique_ptr<TlsStream> tls;
    std::list<Frame> queue;  // The first is being written.
    bool has_spoken = false;
    bool dismissed = false;  // Its last answer is on the way.
  };

  void write(CallerId caller, const std::shared_ptr<Connection>& connection, const Frame& bytes,
             Then then) {
    if (std::exchange(connection->dismissed, connection->dismissed || then == Then::hang_up)) {
      return;
    }
    ++unsent_;
    connection->queue.push_back(bytes);
    if (connection->queue.size() == 1) {
      write_next(caller, connection);
    }
  }

  void write_next(CallerId caller, const std::shared_ptr<Connection>& connection) {
    asio::async_write(connection->socket, asio::buffer(*connection->queue.front()),
                      [this, caller, connection](std::error_code, std::size_t) {
                        --unsent_;
                        connection->queue.pop_front();
                        if (!connection->queue.empty()) {
                          write_next(caller, connection);
                        } else if (connection->dismissed) {
                          hang_up(caller);
                        }
                      });
  }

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
      if (protection_.secret) {
        limit_silence(socket.native_handle(), protection_.silence);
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
          if (!error && take(caller, connection, {connection->buffer.data(), bytes})) {
            return read(caller, connection);
          }
          hang_up(caller);
          meeting_.lost(caller);
        });
  }

  // This and the next are false if the caller does not speak the protocol.
  bool take(CallerId caller, const std::shared_ptr<Connection>& connection,
            std::string_view bytes) {
    if (!std::exchange(connection->has_spoken, true)) {
      const std::shared_ptr<Tls>& tls = protection_.tls;
      if (looks_like_tls(bytes.front()) != (tls != nullptr)) {
        meeting_.turn_away(
            caller,
            Error(
                Cause::unprotected,
                fmt::format("PE 0 {} TLS, and all PEs must call aclshmemx_set_conf_store_tls alike",
                            tls ? "uses" : "does not use")));
        return true;
      }
      connection->tls = tls ? tls->open(Tls::Role::server) : nullptr;
    }
    if (!connection->tls) {
      return deliver(caller, *connection, bytes);
    }
    std::optional<std::string> text;
    try {
      text = connection->tls->decrypt(bytes);
    } catch (const std::runtime_error& error) {
      meeting_.note_turned_away(error.what());
    }
    if (std::string output = connection->tls->take_output(); !output.empty()) {
      write(caller, connection, std::make_shared<const std::string>(std::move(output)), Then::stay);
    }
    return text && deliver(caller, *connection, *text);
  }

  bool deliver(CallerId caller, Connection& connection, std::string_view text) {
    if (connection.dismissed) {
      return true;  // It is hung up on once it has been told why.
    }
    connection.reader.feed(text);
    try {
      while (const auto message = connection.reader.next()) {
        if (connection.dismissed || !connections_.contains(caller)) {
          return connection.dismissed;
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

  const Protection protection_;  // Outlives the streams of its TLS.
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

Hub::Hub(Descriptor listener, const rendezvous::Hello& own, const Protection& protection)
    : server_(std::make_unique<Server>(std::move(listener), own, protection)) {}

Hub::~Hub() = default;

}  // namespace shmsim::bootstrap
