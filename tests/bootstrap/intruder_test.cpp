// Callers that are not PEs of the job, on the port of a job that the test itself has started.
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>

#include <thread>

#include "bootstrap/framing.h"
#include "bootstrap/mailbox.h"
#include "proto/rendezvous.pb.h"
#include "tests/bootstrap/members.h"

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
      std::this_thread::yield();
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
    while (is_ready(socket_, POLLIN) && ::read(socket_.get(), &byte, 1) == 1) {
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
  Descriptor socket_;
  FrameReader reader_{kMaxReplyBytes};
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
class Intruders : public ::testing::Test {
 protected:
  Caller call() const { return Caller(port_.address()); }

  void expect_the_job_to_succeed() {
    members_.push_back(start_member(here_, {1, 2}));
    expect_output(std::move(members_), greetings(2));
  }

  void SetUp() override { members_.push_back(start_member(here_, {0, 2})); }

  const FreePort port_;
  const AtAddress here_{port_.address()};
  std::vector<Process> members_;
};

TEST_F(Intruders, NonsenseIsHungUpOn) {
  Request early;
  early.set_version(kProtocolVersion);
  early.mutable_contribution()->set_leaving(true);
  call();
  for (const std::string& bytes :
       {std::string("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"), std::string("\xff\xff\xff\xff"),
        frame("\xff\xfe garbage"), frame(""), frame(early.SerializeAsString())}) {
    EXPECT_FALSE(call().send(bytes).answer());
  }
  expect_the_job_to_succeed();
}

TEST_F(Intruders, SilenceHoldsNobodyUpAndIsBounded) {
  std::vector<Caller> silent;
  for (int i = 0; i < 200; ++i) {
    silent.push_back(call());
  }
  silent.back().send({"\0\0\1\0half", 8});
  EXPECT_FALSE(silent.front().answer());
  expect_the_job_to_succeed();
}

TEST_F(Intruders, AnotherJobVersionOrUserIsToldSo) {
  const std::pair<const char*, void (*)(Request&)> cases[] = {
      {"another version", [](Request& r) { r.set_version(kProtocolVersion + 1); }},
      {"another job", [](Request& r) { r.mutable_hello()->set_job("other"); }},
      {"another user", [](Request& r) { r.mutable_hello()->set_user(::geteuid() + 1); }},
      {"has n_pes 3", [](Request& r) { r.mutable_hello()->set_pes(3); }},
      {"PE 2 has", [](Request& r) { r.mutable_hello()->set_pe(2); }},
  };
  for (const auto& [text, change] : cases) {
    Request request = hello_from(1, 2);
    change(request);
    EXPECT_TRUE(contains(call().ask(request).value().failure().text(), text)) << text;
  }
  expect_the_job_to_succeed();
}

TEST_F(Intruders, APeOnAnotherHostFailsTheJobByName) {
  Request request = hello_from(1, 2);
  request.mutable_hello()->set_host(1);
  request.mutable_hello()->set_host_name("elsewhere");
  EXPECT_TRUE(call().ask(request).value().has_failure());
  expect_failure(members_[0], Cause::other_host, "different host or container, 'elsewhere'");
}

TEST_F(Intruders, NoDescriptorGoesToAProcessOtherThanTheOneThatJoined) {
  Mailbox mailbox;
  Request request = hello_from(1, 2);
  request.mutable_hello()->mutable_contact()->set_process(::getppid());
  request.mutable_hello()->mutable_contact()->set_mailbox(mailbox.name());
  Caller caller = call();
  EXPECT_TRUE(caller.ask(request).value().has_admitted());
  expect_failure(members_[0], Cause::peer_gone, "PE 1");
  EXPECT_THROW(mailbox.collect(members_[0].pid()), Error);
}

TEST(Rendezvous, APeThatHangsUpDuringItFailsTheOthers) {
  const FreePort port;
  Process first = start_member(AtAddress{port.address()}, {0, 3});
  EXPECT_TRUE(Caller(port.address()).ask(hello_from(2, 3)).value().has_admitted());
  Process second = start_member(AtAddress{port.address()}, {1, 3});
  expect_failure(first, Cause::peer_gone, "PE 2 (process");
  expect_failure(second, Cause::peer_gone, "PE 2 (process");
}

TEST(Rendezvous, AForeignServerOnThePortIsNamed) {
  const FreePort port;
  const Descriptor server = listen_at(resolve_on_this_host(port.address()), -1);
  Process member = start_member(AtAddress{port.address()}, {1, 2});
  ASSERT_TRUE(is_ready(server, POLLIN));
  const Descriptor client(::accept(server.get(), nullptr, nullptr));
  ASSERT_EQ(::write(client.get(), "HTTP/1.1 400", 12), 12);
  expect_failure(member, Cause::other_job, "is not a job of shmsim");
}

TEST(Mailbox, TakesFilesFromTheNamedSenderAndSendsToTheSameUserOnly) {
  Mailbox mailbox;
  const Descriptor file(::memfd_create("test", 0));
  const pid_t self = ::getpid();
  EXPECT_EQ(Process([&] { return deliver(file.get(), mailbox.name(), self); }).finish().status, 1);
  EXPECT_THROW(mailbox.collect(self), Error);
  EXPECT_TRUE(deliver(file.get(), mailbox.name(), self));
  EXPECT_TRUE(mailbox.collect(self));
  if (::geteuid() == 0) {
    Process other(
        [&] { return ::seteuid(65534) != 0 || deliver(file.get(), mailbox.name(), self); });
    EXPECT_EQ(other.finish().status, 0);
  }
}

}  // namespace
}  // namespace shmsim::bootstrap
