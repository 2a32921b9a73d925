// Members of a session as forked processes.
#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "bootstrap/session.h"
#include "tests/support/expectations.h"
#include "tests/support/isolation.h"
#include "tests/support/jobs.h"

namespace shmsim::bootstrap {

using test::contains;
using test::FreePort;
using test::Process;
using test::Result;

constexpr int status_for(Cause cause) { return 100 + static_cast<int>(cause); }

inline void say(std::string_view line) {
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

// The process prints an Error with its code, and exits with status_for its cause.
inline Process start(const std::function<void()>& body) {
  return Process([&] {
    try {
      body();
      return 0;
    } catch (const Error& error) {
      say(fmt::format("code {}: {}", error.status_code(), error.what()));
      return status_for(error.cause());
    }
  });
}

inline void greet_and_leave(Session& session, std::uint32_t pe) {
  std::string all;
  for (const std::string& blob : session.all_gather(fmt::format("<{}>", pe))) {
    all += blob;
  }
  session.leave();
  say(all);
}

inline std::string greetings(std::uint32_t pes) {
  std::string all;
  for (std::uint32_t pe = 0; pe < pes; ++pe) {
    all += fmt::format("<{}>", pe);
  }
  return all + '\n';
}

inline void stay(Session&, std::uint32_t) {
  say("joined");
  ::pause();
}

using Conduct = std::function<void(Session&, std::uint32_t pe)>;

inline Process start_member(const MeetingPoint& where, const Member& member,
                            const Conduct& conduct = greet_and_leave) {
  return start([&] {
    Session session(where, member);
    conduct(session, member.pe);
  });
}

inline std::vector<Process> start_members(const MeetingPoint& where, std::uint32_t pes,
                                          const Conduct& conduct = greet_and_leave) {
  std::vector<Process> members;
  for (std::uint32_t pe = 0; pe < pes; ++pe) {
    members.push_back(start_member(where, {pe, pes}, conduct));
  }
  return members;
}

inline void report_ends(Session& session, std::uint32_t pe) {
  session.watch_peers([](std::uint32_t peer) { say(fmt::format("ended {}", peer)); });
  stay(session, pe);
}

inline void expect_output(std::vector<Process> members, const std::string& output) {
  for (const Result& result : test::finish_all(members)) {
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.out, output);
  }
}

inline void expect_failure(Process& member, Cause cause, std::string_view text) {
  const Result result = member.finish();
  EXPECT_EQ(result.status, status_for(cause)) << result;
  EXPECT_TRUE(contains(result.out, text)) << "wanted: " << text << '\n' << result;
}

}  // namespace shmsim::bootstrap
