#include "bootstrap/link.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <asio/generic/stream_protocol.hpp>
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>
#include <optional>

#include "bootstrap/admission.h"
#include "bootstrap/error.h"
#include "bootstrap/framing.h"
#include "bootstrap/guest.h"
#include "bootstrap/launch_record.h"
#include "device/base/patience.h"

namespace shmsim::bootstrap {
namespace {

using namespace std::chrono_literals;
using rendezvous::Reply;
using rendezvous::Request;
using Clock = std::chrono::steady_clock;
using Stream = asio::generic::stream_protocol;

// Pauses grow with the wait, so that they add little to it, and cost little when it is long.
Clock::duration pause_after(Clock::duration waited) {
  return std::clamp<Clock::duration>(waited / 8, patience::kFirstCall, patience::kCallAgain);
}

}  // namespace

class Link::Client {
 public:
  Client(const Endpoint& hub, const Protection& protection)
      : hub_(hub), secret_(protection.secret), tls_(protection.tls), silence_(protection.silence) {}

  std::string own_ip() { return ip_of(socket_.native_handle()); }

  Reply join(Request& request, Clock::time_point deadline) {
    awaited_pes_ = request.hello().pes();
    call(request, deadline);
    Reply welcome = expect(Reply::kWelcome, deadline);
    awaited_pes_.reset();
    return welcome;
  }

  bool send(Request& request, Clock::time_point deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    request.set_version(kProtocolVersion);
    request.set_patience_ms(std::max(left, 0ms).count());
    const std::string message = frame(request.SerializeAsString());
    if (stream_) {
      stream_->encrypt(message);
    }
    return write(stream_ ? stream_->take_output() : message);
  }

  Reply expect(Reply::BodyCase kind, Clock::time_point deadline) {
    if (auto reply = receive(kind, deadline)) {
      return *std::move(reply);
    }
    throw_if_hopeless();
    throw Error(Cause::peer_gone,
                fmt::format("{} has gone{}, while the other PEs still need it",
                            name_pe(0, hubs_host_), hubs_host_.empty() ? "" : " or is cut off"));
  }

 private:
  bool write(std::string_view bytes) {
    std::error_code error;
    asio::write(socket_, asio::buffer(bytes), error);
    return !error;
  }

  // Returns once the hub has admitted this PE.
  void call(Request& request, Clock::time_point deadline) {
    const Clock::time_point start = Clock::now();
    while (!(connect(deadline) && is_admitted(request, deadline))) {
      if (Clock::now() >= deadline) {
        throw Error(Cause::unreachable,
                    fmt::format("the rendezvous timed out: PE 0 did not come to listen on {}",
                                hub_.address.to_string()));
      }
      throw_if_hopeless();
      std::error_code interrupted;  // A signal only shortens the pause.
      asio::steady_timer(context_, pause_after(Clock::now() - start)).wait(interrupted);
    }
  }

  // False if the hub has hung up.
  bool is_admitted(Request& request, Clock::time_point deadline) {
    const auto ask = [&](Request& question, Reply::BodyCase kind) {
      return send(question, deadline) ? receive(kind, deadline) : std::nullopt;
    };
    if (!secret_) {
      return ask(request, Reply::kAdmitted).has_value();
    }
    Request knock;
    knock.mutable_knock();
    const std::optional<Reply> challenge = ask(knock, Reply::kChallenge);
    if (!challenge) {
      return false;
    }
    rendezvous::Hello& hello = *request.mutable_hello();
    hello.set_nonce(random_bytes(kSecretBytes));
    hello.set_proof(secret_.prove(Secret::Prover::pe, challenge->challenge().nonce()));
    const std::optional<Reply> reply = ask(request, Reply::kAdmitted);
    if (!reply) {
      return false;
    }
    if (!secret_.accepts(Secret::Prover::hub, hello.nonce(), reply->admitted().proof())) {
      throw Error(Cause::other_job, fmt::format("what answers on {} does not know the job's secret",
                                                hub_.address.to_string()));
    }
    hubs_host_ = reply->admitted().host_name();
    return true;
  }

  void throw_if_hopeless() const {
    if (const auto pe = awaited_pes_ ? departed_pe(hub_.address, *awaited_pes_) : std::nullopt) {
      throw Error(Cause::peer_gone,
                  fmt::format("PE {} has ended without coming to the rendezvous", *pe));
    }
  }

  bool connect(Clock::time_point deadline) {
    guard_.reset();
    socket_.close();
    Descriptor fresh = open_socket(hub_);
    if (secret_) {
      limit_silence(fresh.get(), silence_);
    }
    const Stream::endpoint target(hub_.data(), hub_.bytes);
    socket_.assign(target.protocol(), fresh.get());
    guard_.emplace(fresh.release());
    reader_ = FrameReader(kMaxReplyBytes);
    stream_ = tls_ ? tls_->open(Tls::Role::client) : nullptr;
    has_heard_ = false;
    std::error_code error;
    socket_.async_connect(target, [&](std::error_code result) { error = result; });
    finish_by(deadline + patience::kHubsDelay);
    // While nobody listens, TCP can draw the very port that we call, and connect us to ourselves.
    return !error && socket_.local_endpoint(error) != socket_.remote_endpoint(error);
  }

  // Empty if the hub has hung up.
  std::optional<Reply> receive(Reply::BodyCase kind, Clock::time_point deadline) {
    try {
      std::optional<std::string> message;
      while (!(message = reader_.next())) {
        if (!read_some(deadline + patience::kHubsDelay)) {
          return std::nullopt;
        }
      }
      return decode(*message, kind);
    } catch (const FrameReader::TooLong&) {
      throw not_a_hub();
    }
  }

  bool read_some(Clock::time_point deadline) {
    std::error_code error;
    std::string_view bytes;
    socket_.async_read_some(asio::buffer(buffer_), [&](std::error_code result, std::size_t count) {
      error = result;
      bytes = {buffer_.data(), count};
    });
    finish_by(deadline);
    if (error == asio::error::operation_aborted) {
      throw Error(Cause::unreachable,
                  fmt::format("timed out: PE 0 does not answer on {}", hub_.address.to_string()));
    }
    if (!error) {
      take(bytes);
    }
    return !error;
  }

  void take(std::string_view bytes) {
    if (!std::exchange(has_heard_, true) && !looks_like_tls(bytes.front())) {
      stream_.reset();  // A hub without TLS says so, and no other answer is then taken.
    }
    if (!stream_) {
      return reader_.feed(bytes);
    }
    try {
      reader_.feed(stream_->decrypt(bytes));
    } catch (const std::runtime_error& error) {
      write(stream_->take_output());
      throw Error(Cause::unprotected, fmt::format("TLS with PE 0 on {} fails: {}",
                                                  hub_.address.to_string(), error.what()));
    }
    write(stream_->take_output());
  }

  Reply decode(const std::string& message, Reply::BodyCase kind) const {
    Reply reply;
    if (!reply.ParseFromString(message)) {
      throw not_a_hub();
    }
    if (reply.has_failure()) {
      if (static_cast<Cause>(reply.failure().cause()) == Cause::peer_gone) {
        throw_if_hopeless();  // The PE that the hub has lost may only have given up first.
      }
      throw Error(static_cast<Cause>(reply.failure().cause()), reply.failure().text());
    }
    if (reply.version() != kProtocolVersion || reply.body_case() != kind || (tls_ && !stream_)) {
      throw not_a_hub();
    }
    return reply;
  }

  // Runs the one pending operation, and aborts it at the deadline.
  void finish_by(Clock::time_point deadline) {
    context_.restart();
    // The count of handlers says nothing: Asio also counts a readiness that completes no operation.
    while (!context_.stopped() && Clock::now() < deadline) {
      context_.run_until(std::min(deadline, Clock::now() + patience::kCallAgain));
      if (!context_.stopped()) {
        throw_if_hopeless();
      }
    }
    context_.poll();  // A process that was stopped past the deadline may have its answer by now.
    if (!context_.stopped()) {
      socket_.cancel();
      context_.run();
    }
  }

  Error not_a_hub() const {
    return Error(Cause::other_job,
                 fmt::format("the port is busy: what answers on {} is not a job of shmsim",
                             hub_.address.to_string()));
  }

  const Endpoint hub_;
  const Secret secret_;
  const std::shared_ptr<Tls> tls_;
  const std::chrono::milliseconds silence_;
  std::string hubs_host_;                     // Its name, in a job that may span hosts.
  std::optional<std::uint32_t> awaited_pes_;  // During the rendezvous.
  asio::io_context context_{1};
  Stream::socket socket_{context_};
  std::optional<ClosedInChildren> guard_;
  std::unique_ptr<TlsStream> stream_;
  bool has_heard_ = false;
  FrameReader reader_{kMaxReplyBytes};
  std::array<char, 8192> buffer_{};
};

Link::Link(const Endpoint& hub, const Protection& protection)
    : client_(std::make_unique<Client>(hub, protection)) {}

Link::~Link() = default;

std::string Link::own_ip() const { return client_->own_ip(); }

rendezvous::Welcome Link::join(const rendezvous::Hello& hello, std::chrono::milliseconds limit) {
  const Clock::time_point deadline = Clock::now() + limit;
  Request request;
  *request.mutable_hello() = hello;
  return std::move(*client_->join(request, deadline).mutable_welcome());
}

rendezvous::Gathered Link::exchange(const rendezvous::Contribution& contribution,
                                    std::chrono::milliseconds limit) {
  const Clock::time_point deadline = Clock::now() + limit;
  Request request;
  *request.mutable_contribution() = contribution;
  client_->send(request, deadline);  // If that fails, so does the read, and it says why.
  return std::move(*client_->expect(Reply::kGathered, deadline).mutable_gathered());
}

}  // namespace shmsim::bootstrap
