// Callers that are not PEs of the job, on the port of a job that the test itself has started.
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/un.h>

#include <thread>

#include "bootstrap/framing.h"
#include "bootstrap/mailbox.h"
#include "proto/rendezvous.pb.h"
#include "tests/bootstrap/members.h"
#include "tests/support/checked.h"

namespace shmsim::bootstrap {
namespace {

using rendezvous::Reply;
using rendezvous::Request;

bool is_ready(const Descriptor& socket, short events) {
  pollfd request{socket.get(), events, 0};
  return ::poll(&request, 1, std::chrono::milliseconds(test::kDeadline).count()) == 1 &&
         (request.revents & events) != 0 && (events == POLLIN || request.revents == events);
}

class Caller {
 public:
  // Returns once PE 0 listens.
  explicit Caller(const Address& address) {
    const Endpoint hub = resolve_on_this_host(address);
    do {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
      socket_ = open_socket(hub);
      static_cast<void>(::connect(socket_.get(), hub.data(), hub.bytes));
    } while (!is_ready(socket_, POLLOUT));
  }

  Caller& send(std::string_view bytes) {
    ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    return *this;
  }

  // Empty if the hub hangs up instead.
  std::optional<Reply> ask(const Request& request) {
    return send(frame(request.SerializeAsString())).answer();
  }

  std::optional<Reply> answer() {
    char byte = 0;
    while (hears_in_time() && ::read(socket_.get(), &byte, 1) == 1) {
      reader_.feed({&byte, 1});
      if (const auto message = reader_.next()) {
        Reply reply;
        EXPECT_TRUE(reply.ParseFromString(*message));
        return reply;
      }
    }
    return std::nullopt;
  }

 private:
  // Silence is not a hang-up.
  bool hears_in_time() const {
    const bool heard = is_ready(socket_, POLLIN);
    EXPECT_TRUE(heard) << "the hub neither answers nor hangs up";
    return heard;
  }

  Descriptor socket_;
  FrameReader reader_{kMaxReplyBytes};
};

// Unlike a Mailbox, it would take a parcel from anyone.
class OpenMailbox {
 public:
  OpenMailbox() {
    sockaddr_un address{AF_UNIX, {}};
    const std::size_t length = name().copy(address.sun_path + 1, sizeof address.sun_path - 1);
    test::checked(::bind(listener_.get(), reinterpret_cast<const sockaddr*>(&address),
                         offsetof(sockaddr_un, sun_path) + 1 + length),
                  "bind");
    test::checked(::listen(listener_.get(), 1), "listen");
  }

  static std::string name() { return fmt::format("shmsim-test-{}", ::getpid()); }

  // Throws if nobody has called.
  bool has_parcel() const {
    const Descriptor caller(test::checked(::accept(listener_.get(), nullptr, nullptr), "accept"));
    char byte = 0;
    return ::read(caller.get(), &byte, 1) == 1;
  }

 private:
  const Descriptor listener_{::socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0)};
};

Request hello_from(std::uint32_t pe, std::uint32_t pes) {
  Request request;
  request.set_version(kProtocolVersion);
  request.set_patience_ms(std::chrono::milliseconds(test::kDeadline).count());
  rendezvous::Hello& hello = *request.mutable_hello();
  hello.set_user(::geteuid());
  hello.set_host(host_identity());
  hello.set_pe(pe);
  hello.set_pes(pes);
  hello.mutable_contact()->set_process(::getpid());
  return request;
}

// PE 0 of two waits at the rendezvous.
class Rendezvous : public test::LeavesNothing {
 protected:
  Caller call() const { return Caller(port_.address()); }

  const FreePort port_;
  const AtAddress here_{port_.address()};
  Process first_ = start_member(here_, {0, 2});
};

enum class When { before_pe_1_has_come, while_the_job_runs };

// Whatever a test does, the job must succeed.
class Intruders : public Rendezvous, public ::testing::WithParamInterface<When> {
 protected:
  void SetUp() override {
    if (GetParam() == When::while_the_job_runs) {
      second_.emplace(start_member(here_, {1, 2}, [](Session& session, std::uint32_t pe) {
        ::raise(SIGSTOP);
        greet_and_leave(session, pe);
      }));
      ASSERT_TRUE(test::stops(second_->pid()));
    }
  }

  void TearDown() override {
    std::vector<Process> members;
    members.push_back(std::move(first_));
    members.push_back(second_ ? *std::move(second_) : start_member(here_, {1, 2}));
    members.back().signal(SIGCONT);
    expect_output(std::move(members), greetings(2));
  }

  std::vector<Caller> lingering_;  // Until the job has ended.

 private:
  std::optional<Process> second_;
};

INSTANTIATE_TEST_SUITE_P(Stages, Intruders,
                         ::testing::Values(When::before_pe_1_has_come, When::while_the_job_runs));

TEST_P(Intruders, OneMayConnectAndClose) {
  call();
  call().send({"\0\0", 2});
}

TEST_P(Intruders, HttpGarbageAndAHugeLengthAreHungUpOn) {
  Request early;
  early.set_version(kProtocolVersion);
  early.mutable_contribution()->set_leaving(true);
  for (const std::string& bytes :
       {std::string("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"), std::string("\xff\xff\xff\xff"),
        frame("\xff\xfe garbage"), frame(""), frame(early.SerializeAsString())}) {
    EXPECT_FALSE(call().send(bytes).answer());
  }
}

TEST_P(Intruders, SilenceHoldsNobodyUpAndIsBounded) {
  for (int i = 0; i < 200; ++i) {
    lingering_.push_back(call());
  }
  lingering_.back().send({"\0\0\1\0half", 8});
  EXPECT_FALSE(lingering_.front().answer());
}

TEST_P(Intruders, AnotherJobVersionOrUserIsToldSo) {
  const std::pair<const char*, void (*)(Request&)> cases[] = {
      {"another version", [](Request& r) { r.set_version(kProtocolVersion + 1); }},
      {"another job", [](Request& r) { r.mutable_hello()->set_job("other"); }},
      {"another user", [](Request& r) { r.mutable_hello()->set_user(::geteuid() + 1); }},
      {"set SHMSIM_SECRET", [](Request& r) { r.mutable_hello()->set_host(1); }},
      {"set SHMSIM_SECRET", [](Request& r) { r.mutable_knock(); }},
      {"has n_pes 3", [](Request& r) { r.mutable_hello()->set_pes(3); }},
      {"PE 2 has", [](Request& r) { r.mutable_hello()->set_pe(2); }},
  };
  for (const auto& [text, change] : cases) {
    Request request = hello_from(1, 2);
    change(request);
    EXPECT_TRUE(contains(call().ask(request).value().failure().text(), text)) << text;
  }
}

TEST_P(Intruders, AProcessOfAnotherUserIsTurnedAway) {
  SKIP_UNLESS_ALLOWED(test::become_another_user);
  Process stranger = start([&] {
    test::become_another_user();
    Session(here_, {1, 2});
  });
  expect_failure(stranger, Cause::other_job, "another user's job");
}

TEST_F(Rendezvous, NoDescriptorGoesToAProcessOtherThanTheOneThatJoined) {
  Mailbox mailbox;
  Request request = hello_from(1, 2);
  request.mutable_hello()->mutable_contact()->set_process(::getppid());
  request.mutable_hello()->mutable_contact()->set_mailbox(mailbox.name());
  Caller caller = call();
  EXPECT_TRUE(caller.ask(request).value().has_admitted());
  expect_failure(first_, Cause::peer_gone, "PE 1");
  EXPECT_THROW(mailbox.collect(first_.pid()), Error);
}

TEST_F(Rendezvous, NoDescriptorGoesToAnotherUserWhoClaimsToBeOurs) {
  SKIP_UNLESS_ALLOWED(test::become_another_user);
  Request request = hello_from(1, 2);
  Process stranger = start([&] {
    test::become_another_user();
    const OpenMailbox mailbox;
    request.mutable_hello()->mutable_contact()->set_process(::getpid());
    request.mutable_hello()->mutable_contact()->set_mailbox(mailbox.name());
    Caller caller = call();
    for (auto reply = caller.ask(request); reply; reply = caller.answer()) {
    }
    say(mailbox.has_parcel() ? "a parcel" : "nothing");
  });
  expect_failure(first_, Cause::peer_gone, "is not this user's");
  EXPECT_EQ(stranger.finish().out, "nothing\n");
}

using Joining = test::LeavesNothing;

TEST_F(Joining, APeThatHangsUpFailsTheOthers) {
  const FreePort port;
  Process first = start_member(AtAddress{port.address()}, {0, 3});
  EXPECT_TRUE(Caller(port.address()).ask(hello_from(2, 3)).value().has_admitted());
  Process second = start_member(AtAddress{port.address()}, {1, 3});
  expect_failure(first, Cause::peer_gone, "PE 2 (process");
  expect_failure(second, Cause::peer_gone, "PE 2 (process");
}

TEST_F(Joining, AForeignServerOnThePortIsNamed) {
  const FreePort port;
  const Descriptor server = listen_at(resolve_on_this_host(port.address()), -1);
  Process member = start_member(AtAddress{port.address()}, {1, 2});
  ASSERT_TRUE(is_ready(server, POLLIN));
  const Descriptor client(::accept(server.get(), nullptr, nullptr));
  ASSERT_EQ(::write(client.get(), "HTTP/1.1 400", 12), 12);
  expect_failure(member, Cause::other_job, "is not a job of shmsim");
}

TEST_F(Joining, AnImpostorLearnsNoSecretAndIsFoundOut) {
  static constexpr const char* kKey = "a text that nobody guesses";
  const FreePort port;
  const Descriptor server = listen_at(resolve_on_this_host(port.address()), -1);
  Process member = start([&] {
    ::setenv(kSecretVariable, kKey, 1);
    Session(AtAddress{port.address()}, {1, 2});
  });
  ASSERT_TRUE(is_ready(server, POLLIN));
  const Descriptor client(::accept(server.get(), nullptr, nullptr));
  const auto hear = [&] {
    std::string bytes(kMaxRequestBytes, '\0');
    bytes.resize(test::checked(::read(client.get(), bytes.data(), bytes.size()), "read"));
    EXPECT_FALSE(contains(bytes, kKey));
    Request request;
    EXPECT_TRUE(request.ParseFromString(bytes.substr(4)));
    return request;
  };
  Reply reply;
  reply.set_version(kProtocolVersion);
  const auto answer = [&] {
    const std::string bytes = frame(reply.SerializeAsString());
    test::checked(::write(client.get(), bytes.data(), bytes.size()), "write");
  };
  ASSERT_TRUE(hear().has_knock());
  reply.mutable_challenge()->set_nonce("any");
  answer();
  reply.mutable_admitted()->set_proof(hear().hello().proof());
  answer();
  expect_failure(member, Cause::other_job, "does not know the job's secret");
}

TEST_F(Joining, AProofServesOnlyItsOwnConnection) {
  const std::string key(kSecretBytes, 'k');
  const FreePort port;
  const Process first = start([&] {
    ::setenv(kSecretVariable, key.c_str(), 1);
    Session(AtAddress{port.address()}, {0, 2});
  });
  Request knock = hello_from(1, 2);
  knock.mutable_knock();
  Caller own(port.address());
  Request hello = hello_from(1, 2);
  hello.mutable_hello()->set_proof(
      Secret(key).prove(Secret::Prover::pe, own.ask(knock).value().challenge().nonce()));
  Caller other(port.address());
  EXPECT_TRUE(other.ask(knock).value().has_challenge());
  EXPECT_TRUE(other.ask(hello).value().has_failure());
  EXPECT_TRUE(own.ask(hello).value().has_admitted());
}

// The first byte of the text names the prover. From `openssl dgst -sha256 -hmac key`.
TEST(Secret, AProofIsAnHmacSha256) {
  EXPECT_EQ(in_hex(Secret("key").prove(Secret::Prover::hub, "ello")),
            "c70b9f4d665bd62974afc83582de810e72a41a58db82c538a9d734c9266d321e");
}

TEST(Mailbox, TakesFilesFromTheNamedSenderOnly) {
  Mailbox mailbox;
  const Descriptor file(::memfd_create("test", 0));
  const pid_t self = ::getpid();
  const std::string name = mailbox.name();
  EXPECT_EQ(Process([&] { return deliver(file.get(), name, self); }).finish().status, 1);
  EXPECT_THROW(mailbox.collect(self), Error);
  EXPECT_TRUE(deliver(file.get(), mailbox.name(), self));
  EXPECT_TRUE(mailbox.collect(self));
}

}  // namespace
}  // namespace shmsim::bootstrap
