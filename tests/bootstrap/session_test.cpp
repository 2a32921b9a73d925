#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>

#include "tests/bootstrap/members.h"

namespace shmsim::bootstrap {
namespace {

using namespace std::chrono_literals;

class Sessions : public test::LeavesNothing {
 protected:
  const FreePort port_;
  const AtAddress here_{port_.address()};
};

// The maker of an ID holds its port until it joins, and here only its children do.
std::vector<Process> start_by_unique_id(std::uint32_t pes) {
  const UniqueId id = create_unique_id();
  std::vector<Process> members = start_members(id, pes);
  release_port(read_unique_id(id).value());
  return members;
}

// Each PE runs `prepare` before it joins.
std::vector<Process> start_prepared(const MeetingPoint& where, std::uint32_t pes,
                                    const std::function<void(std::uint32_t)>& prepare) {
  std::vector<Process> members;
  for (std::uint32_t pe = 0; pe < pes; ++pe) {
    members.push_back(start([&] {
      prepare(pe);
      Session session(where, {pe, pes});
      greet_and_leave(session, pe);
    }));
  }
  return members;
}

TEST_F(Sessions, MeetAtALiteralOrAName) {
  expect_output(start_members(here_, 1), greetings(1));
  expect_output(start_members(here_, 5), greetings(5));
  expect_output(start_members(AtAddress{{"localhost", port_.address().port}}, 2), greetings(2));
}

TEST_F(Sessions, MeetOverIpv6) {
  std::optional<ReservedPort> port;
  try {
    port = reserve_port({"::1", 0, true});
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
  expect_output(start_members(AtAddress{port->address}, 3), greetings(3));
}

TEST_F(Sessions, MeetByAUniqueIdOrOnABoundSocket) {
  expect_output(start_by_unique_id(3), greetings(3));
  const ReservedPort bound = reserve_port(Address::loopback());
  const int no = 0;  // Nobody else can now bind the port.
  ::setsockopt(bound.socket.get(), SOL_SOCKET, SO_REUSEADDR, &no, sizeof no);
  expect_output(start_members(AtAddress{bound.address, bound.socket.get()}, 3), greetings(3));
}

TEST_F(Sessions, ShareOneFile) {
  expect_output(start_members(here_, 4,
                              [](Session& session, std::uint32_t pe) {
                                const Descriptor file =
                                    session.share(pe == 0 ? ::memfd_create("test", 0) : -1);
                                char text[5] = {static_cast<char>('a' + pe)};
                                const bool wrote = ::pwrite(file.get(), text, 1, pe) == 1;
                                session.barrier();
                                say(wrote && ::pread(file.get(), text, 4, 0) == 4 ? text : "short");
                                session.leave();
                              }),
                "abcd\n");
}

TEST_F(Sessions, RepeatOnOnePortAndLeaveNothingOpen) {
  const auto open_files = [] { return test::names_in("/proc/self/fd").size(); };
  expect_output(start_prepared(here_, 2,
                               [&](std::uint32_t pe) {
                                 const std::size_t before = open_files();
                                 for (int round = 0; round < 50; ++round) {
                                   Session(here_, {pe, 2}).leave();
                                 }
                                 say(fmt::format("leaked {}", open_files() - before));
                               }),
                "leaked 0\n" + greetings(2));
}

TEST_F(Sessions, TooLowAFileLimitIsNamed) {
  std::vector<Process> members = start_prepared(here_, 40, [](std::uint32_t pe) {
    if (pe == 0) {
      test::limit_open_files(32);
    }
  });
  expect_failure(members[0], Cause::out_of_resources, "ulimit -n");
}

TEST_F(Sessions, AFastTimerSignalDisturbsNothing) {
  expect_output(start_prepared(here_, 4,
                               [](std::uint32_t) {
                                 struct sigaction action{};  // Without SA_RESTART.
                                 action.sa_handler = [](int) {};
                                 ::sigaction(SIGALRM, &action, nullptr);
                                 const itimerval often{{0, 200}, {0, 200}};
                                 ::setitimer(ITIMER_REAL, &often, nullptr);
                               }),
                greetings(4));
}

TEST_F(Sessions, TwentyJobsRunAtOnce) {
  std::vector<std::vector<Process>> jobs;
  for (int job = 0; job < 20; ++job) {
    jobs.push_back(start_by_unique_id(3));
  }
  for (std::vector<Process>& job : jobs) {
    expect_output(std::move(job), greetings(3));
  }
}

TEST_F(Sessions, AForkedChildKeepsNeitherThePortNorThePeers) {
  std::vector<Process> members = start_members(here_, 2, [](Session& session, std::uint32_t pe) {
    if (::fork() == 0) {
      session.~Session();
      stay(session, pe);
    }
    session.barrier();
    say("parent");
    pe == 0 ? void(::pause()) : session.barrier();
  });
  ASSERT_TRUE(members[0].wait_for("joined") && members[1].wait_for("parent"));
  members[0].signal(SIGKILL);
  expect_failure(members[1], Cause::peer_gone, "PE 0 has gone");
  members[0].finish();
  expect_output(start_members(here_, 2), greetings(2));
  for (const Process& member : members) {
    ::kill(-member.pid(), SIGKILL);  // Its child.
  }
}

// In a network of its own, so that no address but loopback can be reached even by mistake.
TEST_F(Sessions, LoopbackIsEnoughAndNoOtherHostIsCalled) {
  SKIP_UNLESS_ALLOWED(test::enter_private_network);
  for (const std::uint32_t pe : {0, 1}) {
    Process member = start([&] {
      test::enter_private_network();
      Session(create_unique_id(), {}).leave();
      Session(AtAddress{{"192.0.2.1", 2345}}, {pe, 2});
    });
    expect_failure(member, Cause::other_host,
                   pe == 0 ? "code -4: cannot bind tcp://192.0.2.1:2345" : "set SHMSIM_SECRET");
  }
}

TEST_F(Sessions, ABusyPortFailsAtOnce) {
  const Descriptor other = listen_at(resolve_on_this_host(port_.address()), -1);
  Process member = start_member(here_, {0, 2});
  expect_failure(member, Cause::cannot_listen, "code -4: cannot listen on " + port_.ip_port());
}

TEST_F(Sessions, AMissingPeIsListed) {
  Process first = start_member(here_, {.pe = 0, .pes = 5});
  Process impatient = start_member(here_, {.pe = 2, .pes = 5, .join_timeout = 2s});
  expect_failure(first, Cause::missing_pe, "PEs 1, 3-4 did not come");
  expect_failure(impatient, Cause::missing_pe, "PEs 1, 3-4 did not come");
}

TEST_F(Sessions, AMissingPe0IsNamed) {
  Process member = start_member(here_, {.pe = 1, .pes = 2, .join_timeout = 50ms});
  expect_failure(member, Cause::unreachable, "code -4: the rendezvous timed out: PE 0 did not");
}

TEST_F(Sessions, ADuplicateFailsEveryPeAtOnce) {
  std::vector<Process> members;
  for (const std::uint32_t pe : {0, 1, 1}) {
    members.push_back(start_member(here_, {pe, 3}));
  }
  for (Process& member : members) {
    expect_failure(member, Cause::duplicate_pe, "both claim to be PE 1");
  }
}

TEST_F(Sessions, ALateDuplicateFailsAlone) {
  std::vector<Process> members = start_members(here_, 2, stay);
  ASSERT_TRUE(members[0].wait_for("joined"));
  Process late = start_member(here_, {1, 2});
  expect_failure(late, Cause::duplicate_pe, "both claim to be PE 1");
  EXPECT_EQ(members[0].out(), "joined\n");
}

TEST_F(Sessions, UnequalTermsFailEveryPeByNameAndTheNextTryWorks) {
  expect_output(start_prepared(here_, 3,
                               [&](std::uint32_t pe) {
                                 try {
                                   Session(here_,
                                           {pe, 3, {{"chip", "a"}, {"size", pe == 1 ? "4" : "2"}}});
                                 } catch (const Error& error) {
                                   say(fmt::format("{} {}", error.status_code(), error.what()));
                                 }
                               }),
                "-4 the PEs disagree on size: PE 0 has 2, but PE 1 has 4\n" + greetings(3));
}

TEST_F(Sessions, ABarrierTimesOutNamingWhoIsLate) {
  Process late = start_member(here_, {1, 2}, stay);
  Process early = start([&] {
    // The limit also holds for the barriers of joining, so it cannot be very short.
    Session(here_, {.pe = 0, .pes = 2, .control_timeout = 2s}).barrier();
  });
  expect_failure(early, Cause::control_timeout, "code -3: timed out waiting for PE 1");
}

TEST_F(Sessions, AStoppedPeOnlyDelaysTheJob) {
  for (const std::uint32_t stopped : {0, 1}) {
    std::vector<Process> members = start_members(here_, 2, [&](Session& session, std::uint32_t pe) {
      say("joined");
      if (pe == stopped) {
        ::raise(SIGSTOP);
      }
      greet_and_leave(session, pe);
    });
    ASSERT_TRUE(test::stops(members[stopped].pid()));
    members[stopped].signal(SIGCONT);
    expect_output(std::move(members), "joined\n" + greetings(2));
  }
}

TEST_F(Sessions, EverySurvivorHearsOfEachEndOnceEvenAfterPe0s) {
  std::vector<Process> members = start_members(here_, 6, report_ends);
  for (const Process& member : members) {
    ASSERT_TRUE(member.wait_for("joined"));
  }
  std::string story = "joined\n";
  for (const int victim : {0, 3, 2, 5}) {
    members[victim].signal(SIGKILL);
    story += fmt::format("ended {}\n", victim);
    for (const int survivor : {1, 4}) {
      ASSERT_TRUE(members[survivor].wait_for(story)) << members[survivor].out();
    }
  }
}

TEST_F(Sessions, AnEndAfterLeavingIsNoNews) {
  expect_output(start_members(here_, 8,
                              [](Session& session, std::uint32_t pe) {
                                session.watch_peers([](std::uint32_t) { say("false alarm"); });
                                greet_and_leave(session, pe);
                              }),
                greetings(8));
}

TEST_F(Sessions, APeThatExitsFailsTheOthersBarrier) {
  std::vector<Process> members = start_members(
      here_, 3, [](Session& session, std::uint32_t pe) { pe == 2 ? ::_exit(0) : session.leave(); });
  expect_failure(members[0], Cause::peer_gone, "PE 2 (process");
  expect_failure(members[1], Cause::peer_gone, "PE 2 (process");
}

TEST_F(Sessions, ALatePeHearsOfTheCauseThoughPe0HasGoneToo) {
  std::vector<Process> members = start_members(here_, 3, [](Session& session, std::uint32_t pe) {
    if (pe != 0) {
      ::raise(SIGSTOP);
    }
    session.barrier();
  });
  ASSERT_TRUE(test::stops(members[1].pid()) && test::stops(members[2].pid()));
  members[2].signal(SIGKILL);
  expect_failure(members[0], Cause::peer_gone, "PE 2 (process");
  members[1].signal(SIGCONT);
  expect_failure(members[1], Cause::peer_gone, "PE 2 (process");
}

}  // namespace
}  // namespace shmsim::bootstrap
