// Sessions whose members are on several hosts.
#include "tests/support/hosts.h"

#include <signal.h>
#include <sys/mman.h>

#include "bootstrap/secret.h"
#include "tests/bootstrap/members.h"

namespace shmsim::bootstrap {
namespace {

using namespace std::chrono_literals;
using test::Hosts;

class AcrossHosts : public test::LeavesNothing {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_HOSTS();
    hosts_.emplace(3);
  }

  Process start_on(int host, const Member& member, const Conduct& conduct = greet_and_leave) const {
    return start([&] {
      hosts_->enter(host);
      ::setenv(kSecretVariable, secret_.c_str(), 1);
      Session session(at_, member);
      conduct(session, member.pe);
    });
  }

  std::vector<Process> start_all(const std::vector<int>& host_of, const Conduct& conduct) const {
    const auto pes = static_cast<std::uint32_t>(host_of.size());
    std::vector<Process> members;
    for (std::uint32_t pe = 0; pe < pes; ++pe) {
      members.push_back(start_on(host_of[pe], {pe, pes}, conduct));
    }
    return members;
  }

  std::optional<Hosts> hosts_;
  AtAddress at_{{Hosts::name(0), Hosts::kPort}};
  std::string secret_ = "sixteen letters or more";
};

// The first processes of the hosts have equal numbers.
TEST_F(AcrossHosts, EveryPeKnowsTheHostsAndItsOwnAddress) {
  const std::vector<int> host_of = {0, 2, 1, 2, 0, 2};
  std::vector<Process> members = start_all(host_of, [](Session& session, std::uint32_t pe) {
    std::string text;
    for (const HostOfJob& host : session.hosts()) {
      text += fmt::format("{}@{} ", host.name, host.first_pe);
    }
    for (std::uint32_t peer = 0; peer < 6; ++peer) {
      text += std::to_string(session.host_of(peer));
    }
    const bool is_own = session.hosts()[session.host_of(pe)].identity == host_identity();
    say(fmt::format("{} {} {}", text, is_own, session.own_ip()));
    greet_and_leave(session, pe);
  });
  for (std::size_t pe = 0; pe < members.size(); ++pe) {
    const Result result = members[pe].finish();
    EXPECT_EQ(result.out, fmt::format("host-a@0 host-c@1 host-b@2 012101 true {}\n{}",
                                      Hosts::ip(host_of[pe]), greetings(6)))
        << result;
  }
}

TEST_F(AcrossHosts, EachHostSharesAFileOfItsOwn) {
  std::vector<Process> members =
      start_all({0, 1, 1, 0, 1, 2}, [](Session& session, std::uint32_t pe) {
        const Descriptor file = session.share(::memfd_create("test", 0));
        char text[7] = {static_cast<char>('a' + pe)};
        const bool wrote = ::pwrite(file.get(), text, 1, pe) == 1;
        session.barrier();
        std::string seen(text, ::pread(file.get(), text, 6, 0));
        std::erase(seen, '\0');
        say(wrote ? seen : "short");
        session.leave();
      });
  std::string all;
  for (const Result& result : test::finish_all(members)) {
    all += result.out;
  }
  EXPECT_EQ(all, "ad\nbce\nbce\nad\nbce\nf\n");
}

// One host has more PEs than can be sent a file at once.
TEST_F(AcrossHosts, WhatAllGatherCrossesTheNetworkOnceForEachHost) {
  const std::uint32_t pes = test::kAddressSanitizer ? 20 : 140;
  std::vector<int> host_of(pes, 1);
  host_of[0] = 0;
  host_of[5] = 2;
  const auto blob_of = [](std::uint32_t pe) { return fmt::format("{:1000}", pe); };
  expect_output(start_all(host_of,
                          [&](Session& session, std::uint32_t pe) {
                            const std::vector<std::string> blobs = session.all_gather(blob_of(pe));
                            std::uint32_t right = 0;
                            for (std::uint32_t peer = 0; peer < pes; ++peer) {
                              right += blobs.at(peer) == blob_of(peer) ? 1 : 0;
                            }
                            session.leave();
                            say(std::to_string(right));
                          }),
                fmt::format("{}\n", pes));
  const Result sent =
      test::run(hosts_->on(0, {{"cat", "/sys/class/net/eth0/statistics/tx_bytes"}}));
  EXPECT_GT(std::stoul(sent.out), 2 * pes * 1000);
  EXPECT_LT(std::stoul(sent.out), 10 * pes * 1000);
}

TEST_F(AcrossHosts, OnlyItsOwnHostHearsOfAnEndAndByThePesNumberInTheJob) {
  std::vector<Process> members = start_all({0, 1, 0, 1}, report_ends);
  for (const Process& member : members) {
    ASSERT_TRUE(member.wait_for("joined"));
  }
  members[3].signal(SIGKILL);
  ASSERT_TRUE(members[1].wait_for("ended 3"));
  members[2].signal(SIGKILL);
  ASSERT_TRUE(members[0].wait_for("ended 2"));
  EXPECT_EQ(members[0].out(), "joined\nended 2\n");
}

TEST_F(AcrossHosts, AWrongOrMissingSecretFailsOnlyItsPe) {
  std::vector<Process> members;
  members.push_back(start_on(0, {0, 2}));
  const std::string right = secret_;
  const std::tuple<const char*, int, Cause, const char*> cases[] = {
      {"some other long text", 1, Cause::other_job, "a job with another secret"},
      {"", 0, Cause::other_job, "a job with another secret"},
      {"", 1, Cause::other_host, "set SHMSIM_SECRET"},
      {"short", 1, Cause::unprotected, "fewer than 16 characters"},
  };
  for (const auto& [secret, host, cause, text] : cases) {
    secret_ = secret;
    Process stranger = start_on(host, {1, 2});
    expect_failure(stranger, cause, text);
  }
  secret_ = right;
  members.push_back(start_on(1, {1, 2}));
  expect_output(std::move(members), greetings(2));
}

TEST_F(AcrossHosts, APe0WithoutASecretAdmitsNoOtherHost) {
  Process stranger = start_on(1, {1, 2});
  secret_ = "";
  std::vector<Process> members;
  members.push_back(start_on(0, {0, 2}));
  expect_failure(stranger, Cause::other_host, "PE 0 has no secret");
  members.push_back(start_on(0, {1, 2}));
  expect_output(std::move(members), greetings(2));
}

TEST_F(AcrossHosts, UnequalTermsAndADuplicateNameBothHosts) {
  Process first = start_on(0, {0, 2, {{"size", "2"}}});
  Process second = start_on(2, {1, 2, {{"size", "4"}}});
  for (Process* member : {&first, &second}) {
    expect_failure(*member, Cause::mismatch,
                   "size: PE 0 on host 'host-a' has 2, but PE 1 on host 'host-c' has 4");
  }
  Process members[] = {start_on(0, {0, 3}), start_on(1, {1, 3}), start_on(2, {1, 3})};
  for (Process& member : members) {
    expect_failure(member, Cause::duplicate_pe, "on host 'host-b'");
    expect_failure(member, Cause::duplicate_pe, "on host 'host-c'");
  }
}

TEST_F(AcrossHosts, ACutLinkFailsABarrierOnBothSidesByName) {
  const auto wait_for_third = [](Session& session, std::uint32_t) {
    say("joined");
    session.barrier();
  };
  Process first = start_on(0, {.pe = 0, .pes = 3, .host_timeout = 1s}, wait_for_third);
  Process second = start_on(1, {.pe = 1, .pes = 3, .host_timeout = 1s}, wait_for_third);
  const Process third = start_on(0, {2, 3}, stay);
  ASSERT_TRUE(first.wait_for("joined") && second.wait_for("joined"));
  hosts_->cut(1);
  expect_failure(first, Cause::peer_gone, "PE 1 on host 'host-b'");
  expect_failure(second, Cause::peer_gone, "PE 0 on host 'host-a' has gone or is cut off");
}

TEST_F(AcrossHosts, AKilledHostIsNamed) {
  Process first = start_on(0, {0, 2}, [](Session& session, std::uint32_t) { session.barrier(); });
  Process second = start_on(1, {1, 2}, stay);
  ASSERT_TRUE(second.wait_for("joined"));
  EXPECT_EQ(hosts_->processes(1).size(), 1U);
  hosts_->kill(1);
  EXPECT_EQ(second.finish().status, 128 + SIGKILL);
  expect_failure(first, Cause::peer_gone, "PE 1 on host 'host-b'");
}

}  // namespace
}  // namespace shmsim::bootstrap
