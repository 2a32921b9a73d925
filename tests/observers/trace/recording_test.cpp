// Real jobs under --trace, judged by what the relay program is known to do.
#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>

#include "tests/support/expectations.h"
#include "tests/support/files.h"
#include "tests/support/jobs.h"
#include "tools/report/critical_path.h"
#include "tools/report/timeline.h"
#include "tools/report/words.h"

namespace shmsim::test {
namespace {

using namespace report_tool;

constexpr std::uint64_t kBlockSize = 65536;

std::uint32_t line_with(const std::string& text) {
  const std::string source = read_file(source_path("tests/observers/trace/relay.cpp"));
  return 1 + count(source.substr(0, source.find(text)), "\n");
}

Cost cost_of_line(const Trace& trace, const std::string& text) {
  const std::uint32_t line = line_with(text);
  Cost total;
  for (const Track& track : trace.tracks) {
    for (const auto& [label, cost] : track.costs) {
      if (trace[label].where.file.ends_with("relay.cpp") && trace[label].where.line == line) {
        total += cost;
      }
    }
  }
  return total;
}

// "FROM > TO" for each arrow to the kernel's wait.
Words signals_of(const Trace& trace) {
  const Timeline timeline = lay_out(trace);
  Words signals;
  for (const Arrow& arrow : timeline.arrows) {
    if (trace[arrow.to.slice.span->label].callee == "aclshmem_signal_wait_until") {
      EXPECT_EQ(trace[arrow.from.slice.span->label].callee, "aclshmemx_signal_op");
      signals.push_back(full_name(trace, timeline.rows[arrow.from.row].track) + " > " +
                        full_name(trace, timeline.rows[arrow.to.row].track));
    }
  }
  return signals;
}

class Recording : public testing::Test {
 protected:
  Result record(int pes, const Words& mode = {}, Words options = {}) const {
    options.insert(options.end(), {"--trace", path});
    return run_job(pes, pe_program(RELAY, mode), options);
  }

  const TemporaryDirectory folder;
  const std::string path = folder / "a run.trace";
};

TEST_F(Recording, ShowsWhoSentWhatAndWhoWaitedForWhom) {
  const Result result = record(3);
  ASSERT_EQ(result.status, 0) << result;
  const Trace trace = read_trace(path);
  EXPECT_EQ(trace.gaps, Words{});
  EXPECT_EQ(signals_of(trace),
            (Words{"PE 0 core 1 S > PE 1 core 1 S", "PE 1 core 1 S > PE 2 core 1 S"}));
  for (const auto& [link, bytes] : trace.link_bytes) {
    const bool relays = raw(link.first) + 1 == raw(link.second);
    EXPECT_NEAR(bytes, relays ? kBlockSize : 0, 1024) << "the rest is signals and barriers";
  }
  EXPECT_GE(trace.link_bytes.size(), 2U);
  EXPECT_EQ(cost_of_line(trace, "block[word % 8] += 1").count, 2000U);
  for (const Track& track : trace.tracks) {
    for (const Span& span : track.spans) {
      if (span.kind == SpanKind::wait) {
        ASSERT_NE(span.cause, kNoTrack);
        EXPECT_NE(&trace[span.cause], &track);
        EXPECT_LT(span.duration(), trace.end.time_since_epoch() / 2) << "it began before its block";
      }
    }
  }
  const Cost put = cost_of_line(trace, "aclshmem_int32_put");
  EXPECT_GT(put.busy, Duration{});

  const CriticalPath critical = find_critical_path(trace);
  EXPECT_EQ(critical.total, trace.end.time_since_epoch());
  Words cores;
  for (const Stretch& stretch : critical.steps) {
    if (full_name(trace, stretch.track).ends_with("core 1 S")) {
      cores.push_back(full_name(trace, stretch.track));
    }
  }
  cores.erase(std::unique(cores.begin(), cores.end()), cores.end());
  EXPECT_EQ(cores, (Words{"PE 0 core 1 S", "PE 1 core 1 S", "PE 2 core 1 S"}));
}

TEST_F(Recording, EveryWayToStartAJobGivesTheSameRunAndReplacesTheLast) {
  ASSERT_EQ(record(3).status, 0);
  ASSERT_EQ(record(2).status, 0);
  const Trace launched = read_trace(path);
  const auto expect_the_same = [&] {
    const Trace trace = read_trace(path);
    EXPECT_EQ(trace.gaps, Words{});
    EXPECT_EQ(trace.processes.size(), 2U);
    EXPECT_EQ(signals_of(trace), Words{"PE 0 core 1 S > PE 1 core 1 S"});
    EXPECT_EQ(trace.link_bytes, launched.link_bytes);
    EXPECT_EQ(trace.end, launched.end);
  };
  expect_the_same();
  for (int time = 0; time < 2; ++time) {
    for (const Result& pe : run_by_hand(2, {pe_program(RELAY), {"SHMSIM_TRACE=" + path}})) {
      EXPECT_EQ(pe.status, 0) << pe;
    }
    expect_the_same();
  }
  if (std::string_view(MPIRUN).empty()) {
    GTEST_SKIP() << "Open MPI is not installed";
  }
  const Result ranks = run(mpi_job(MPIRUN, 2,
                                   {build_path("bin/shmsim"), "run", "--trace", path, "--", RELAY,
                                    "{npes}", "{pe}", "{ipport}"}));
  EXPECT_EQ(ranks.status, 0) << ranks;
  expect_the_same();
}

TEST_F(Recording, TwoJobsThatAreStartedByHandStayApart) {
  const FreePort port;
  std::vector<Process> first =
      start_by_hand(2, {pe_program(RELAY, {"linger"}), {"SHMSIM_TRACE=" + path}}, port);
  for (const Process& pe : first) {
    ASSERT_TRUE(pe.wait_for("lingering"));
  }
  for (const Result& pe : run_by_hand(3, {pe_program(RELAY), {"SHMSIM_TRACE=" + path}})) {
    EXPECT_EQ(pe.status, 0) << pe;
  }
  for (const Process& pe : first) {
    pe.signal(SIGUSR1);
  }
  for (const Result& pe : finish_all(first)) {
    EXPECT_EQ(pe.status, 0) << pe;
  }

  const Trace last = read_trace(path);
  EXPECT_EQ(last.processes.size(), 3U);
  EXPECT_EQ(signals_of(last).size(), 2U);
  ASSERT_EQ(last.gaps.size(), 1U);
  EXPECT_TRUE(contains(last.gaps[0], "job 2 of 2")) << last.gaps[0];
  EXPECT_EQ(signals_of(read_trace(path, 1)), Words{"PE 0 core 1 S > PE 1 core 1 S"});
  const auto report = [&](const char* job) {
    return run({{build_path("bin/shmsim"), "report", path, "--job", job}});
  };
  EXPECT_TRUE(contains(report("1").out, "relay on 2 PEs"));
  expect_end(report("3"), 1, "has no job 3");
}

TEST_F(Recording, ProcessesThatMeetOnlyInALaterJobAreOneRun) {
  for (const Result& pe :
       run_by_hand(3, {pe_program(RELAY, {"alone-first"}), {"SHMSIM_TRACE=" + path}})) {
    EXPECT_EQ(pe.status, 0) << pe;
  }
  const Trace trace = read_trace(path);
  EXPECT_EQ(trace.gaps, Words{});
  EXPECT_EQ(trace.processes.size(), 3U);
}

TEST_F(Recording, TheSuccessiveJobsOfOneLaunchAreOneRun) {
  const Words twice = {"sh", "-c", R"("$0" 1 0 "$1" && "$0" 1 0 "$1")", RELAY, "{ipport}"};
  ASSERT_EQ(run_job(1, twice, {"--trace", path}).status, 0);
  const Trace trace = read_trace(path);
  EXPECT_EQ(trace.gaps, Words{});
  EXPECT_EQ(trace.processes.size(), 2U);
}

TEST_F(Recording, QuotesOnlyTheTextThatWasCompiled) {
  const std::string text = read_file(source_path("tests/observers/trace/relay.cpp"));
  const std::string source = folder.write("relay.cpp", text);
  const std::string program = folder / "relay";
  ASSERT_EQ(run({{build_path("bin/shmsim-c++"), "-O0", source, "-o", program}}).status, 0);
  const auto record_copy = [&] {
    return run_job(1, pe_program(program), {"--trace", path}).status;
  };
  const auto summary = [&] { return run({{build_path("bin/shmsim"), "report", path}}).out; };
  ASSERT_EQ(record_copy(), 0);
  const std::string before = summary();
  EXPECT_TRUE(contains(before, "block[word % 8] += 1;")) << before;

  std::string other;
  for (int line = count(text, "\n"); line > 0; --line) {
    other += "another text\n";
  }
  folder.write("relay.cpp", other);
  EXPECT_EQ(summary(), before);

  ASSERT_EQ(record_copy(), 0);  // Without compiling again.
  EXPECT_TRUE(contains(summary(), "relay.cpp:" + std::to_string(line_with("block[word % 8]"))));
  EXPECT_FALSE(contains(summary(), "another text"));
}

TEST_F(Recording, TheReportDoesNotDependOnWhichPeStartsFirst) {
  const auto summary = [&] {
    EXPECT_EQ(record(5).status, 0);
    return run({{build_path("bin/shmsim"), "report", path}}).out;
  };
  const std::string first = summary();
  EXPECT_TRUE(contains(first, "relay on 5 PEs")) << first;
  for (int again = 0; again < 3; ++again) {
    EXPECT_EQ(summary(), first);
  }
}

TEST_F(Recording, SurvivesAKilledPe) {
  EXPECT_EQ(record(2, {"crash"}).status, 128 + SIGKILL);
  const Trace trace = read_trace(path);
  ASSERT_EQ(trace.gaps.size(), 1U);
  EXPECT_TRUE(contains(trace.gaps[0], "PE 1")) << trace.gaps[0];
  EXPECT_EQ(signals_of(trace).size(), 1U);
}

TEST_F(Recording, StopsAtItsLimitAndSaysSoOnce) {
  const Result result = record(2, {"long"}, {"--trace-limit", "1"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(count(result.err, "its limit of 1 MiB"), 1) << result;
  EXPECT_LE(read_file(path).size(), kMiB);
  EXPECT_TRUE(contains(read_trace(path).gaps.at(0), "--trace-limit"));
}

TEST_F(Recording, HoldsTheFindings) {
  EXPECT_EQ(record(2, {"misuse"}).status, 0);
  const Trace trace = read_trace(path);
  ASSERT_EQ(trace.findings.size(), 1U);
  EXPECT_EQ(trace.findings[0].kind, "api-misuse");
  EXPECT_FALSE(trace.findings[0].error);
  EXPECT_EQ(trace.findings[0].remarks[0].where.line, line_with("aclrtFree"));
}

TEST_F(Recording, AJobThatNeverUsesADeviceLeavesNoOldTrace) {
  ASSERT_EQ(record(1).status, 0);
  ASSERT_EQ(run_job(1, {"true"}, {"--trace", path}).status, 0);
  EXPECT_EQ(read_trace(path).events, 0U);
}

}  // namespace
}  // namespace shmsim::test
