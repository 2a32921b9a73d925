// The critical path and the arrows of real runs. They are judged by the events in the file, and by
// who signals whom in each example's source.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <functional>
#include <set>

#include "observers/trace/trace_file.h"
#include "tests/examples/recorded.h"
#include "tests/support/files.h"
#include "tests/support/jobs.h"
#include "tools/report/critical_path.h"
#include "tools/report/timeline.h"
#include "tools/report/words.h"

namespace shmsim::test {
namespace {

using namespace report_tool;
using trace::wire::Event;

std::int64_t ps(Time time) { return time.time_since_epoch().count(); }

struct Ending {
  const Act& by;
  const Act& wait;
  int pes;
};

// What must end the waits of one call.
struct Protocol {
  std::string example;
  std::string wait;
  std::string by;
  std::function<bool(Ending)> fits = [](Ending) { return true; };
  int most_pes = 64;      // Fewer only where the example refuses more.
  std::string size = {};  // Smaller than the default, where that is slow.
};

bool from_the_left(Ending e) { return (e.by.pe + 1) % e.pes == e.wait.pe; }

const char* const kWait = "aclshmem_signal_wait_until";
const char* const kSignal = "aclshmemx_signal_op";

const Protocol kProtocols[] = {
    {"ring_put", kWait, kSignal, from_the_left},
    {"all_gather", kWait, kSignal,
     [](Ending e) {
       return e.by.pe == e.wait.block + 48 * e.wait.nth && e.by.block + 48 * e.by.nth == e.wait.pe;
     }},
    {"all_gather_sdma", kWait, kSignal,
     [](Ending e) { return e.by.pe == e.wait.nth && e.by.nth == e.wait.pe; }},
    {"broadcast", kWait, kSignal,
     [](Ending e) {
       const auto rank = [&](int pe) { return unsigned(pe - e.pes / 2 + e.pes) % e.pes; };
       return e.by.block == e.wait.block &&
              rank(e.by.pe) + std::bit_floor(rank(e.wait.pe)) == rank(e.wait.pe);
     }},
    {"all_to_all", kWait, kSignal, [](Ending e) { return e.by.block + 4 * e.by.nth == e.wait.pe; }},
    // The left PE may be steps ahead, and a wait reads the latest value.
    {"all_reduce", kWait, kSignal,
     [](Ending e) {
       return from_the_left(e) && e.by.block == e.wait.block && e.by.nth >= e.wait.nth;
     }},
    {"reduce_scatter", "aclshmemx_barrier_all_vec", "aclshmemx_barrier_all_vec"},
    {"moe", kWait, kSignal,
     [](Ending e) {
       return e.by.block + 4 * e.by.nth == e.wait.pe &&
              (e.wait.kernel == "combine"
                   ? e.by.kernel == "run_expert" && e.by.pe == e.wait.nth
                   : e.by.kernel == "dispatch" && e.by.pe == e.wait.block + 4 * e.wait.nth);
     },
     64, "5"},
    {"all_gather_matmul", "CrossCoreWaitFlag", "CrossCoreSetFlag",
     [](Ending e) { return e.by.pe == e.wait.pe && e.by.block / 2 == e.wait.block; }, 30},
    // A flag is 32 bytes.
    {"hccl_all_gather", "DataCopy", "DataCopy",
     [](Ending e) {
       return e.by.pe == e.wait.block && e.by.block == e.wait.pe && e.by.event.amount() == 32;
     },
     32},
    {"benchmark", "aclshmemx_sdma_quiet", "aclshmemx_sdma_",
     [](Ending e) { return e.by.pe == e.wait.pe; }, 64, "4096"},
};

// The file's events, by the report's numbers for their tracks.
class Judge {
 public:
  explicit Judge(const std::string& path) : recorded_(path), trace_(read_trace(path)) {
    std::map<std::uint32_t, std::size_t> counts;
    for (const Track& track : trace_.tracks) {
      lanes_.push_back(&recorded_.processes.at(track.process).at(counts[track.process]++));
    }
  }

  const Trace& trace() const { return trace_; }

  void expect_unbroken_path() const {
    const CriticalPath path = find_critical_path(trace_);
    const Step* before = nullptr;
    for (const Step& step : path.steps) {
      SCOPED_TRACE(fmt::format("{} from {} to {} ps", full_name(trace_, step.track), ps(step.start),
                               ps(step.end)));
      ASSERT_EQ(ps(step.start), before != nullptr ? ps(before->end) : 0);
      ASSERT_LT(step.start, step.end);
      if (before != nullptr && before->track != step.track) {
        ASSERT_TRUE(is_released(trace_[step.track].process, lane(step.track), ps(step.start),
                                lane(before->track)))
            << "by " << full_name(trace_, before->track);
      }
      ASSERT_TRUE(is_true(step)) << name_of(step.kind);
      before = &step;
    }
    ASSERT_NE(before, nullptr);
    EXPECT_EQ(ps(before->end), recorded_.end);
    EXPECT_EQ(trace_[path.steps.front().track].kind, AgentKind::host);
  }

  // Returns how many arrows the protocol has spoken of.
  int expect_true_arrows(const Protocol& protocol, int pes) const {
    const Timeline timeline = lay_out(trace_);
    std::set<const Act*> with_arrow;
    int judged = 0;
    for (const Arrow& arrow : timeline.arrows) {
      const Act& wait = act_of(timeline, arrow.to);
      const Act& by = act_of(timeline, arrow.from);
      const auto words = [&] {
        return fmt::format("PE {} block {} {} number {} > PE {} block {} {} number {} at {} ps",
                           by.pe, by.block, by.label.callee(), by.nth, wait.pe, wait.block,
                           wait.label.callee(), wait.nth, wait.end());
      };
      with_arrow.insert(&wait);
      EXPECT_FALSE(by.holds()) << words();
      EXPECT_LE(arrow.from.slice.start, arrow.from.time) << words();
      EXPECT_LE(arrow.from.time, arrow.to.time) << words();
      EXPECT_EQ(ps(arrow.to.time), wait.end()) << words();
      if (wait.event.has_cause_writer()) {
        EXPECT_TRUE(by.lands_at(wait.end())) << words();
        EXPECT_EQ(by.pe, wait.event.cause_writer().pe()) << words();
      }
      if (wait.label.callee() == protocol.wait) {
        ++judged;
        EXPECT_TRUE(by.label.callee().starts_with(protocol.by) && protocol.fits({by, wait, pes}))
            << words();
      }
    }
    for (const Lane* lane : lanes_) {
      for (const Act& act : lane->acts) {
        if (act.event.has_cause_writer() && int(act.event.cause_writer().pe()) != act.pe) {
          EXPECT_TRUE(with_arrow.contains(&act)) << "PE " << act.pe << " at " << act.end();
        }
      }
    }
    return judged;
  }

 private:
  const Lane& lane(TrackId track) const { return *lanes_[raw(track)]; }

  // The event under an end of an arrow. Waits that adjoin are drawn as one, which ends as the last.
  const Act& act_of(const Timeline& timeline, const Arrow::End& end) const {
    const Span& span = *end.slice.span;
    const Label& label = trace_[span.label];
    for (const Act& act : lane(timeline.rows[end.row].track).near(ps(span.start), ps(span.end))) {
      const bool is_scope = span.kind == SpanKind::kernel || span.kind == SpanKind::block;
      if (act.label.name() == label.name && act.label.where().line() == label.where.line &&
          (is_scope ? act.start() == ps(span.start)
                    : act.end() == ps(span.end) && int(act.event.kind()) == int(span.kind) &&
                          (act.holds() || act.start() == ps(span.start)))) {
        return act;
      }
    }
    throw std::runtime_error("an arrow touches a slice that is not in the file");
  }

  // Directly, or through tracks that pass it on at once.
  bool is_released(std::uint32_t process, const Lane& waiter, std::int64_t time,
                   const Lane& by) const {
    return std::ranges::any_of(waiter.near(time, time), [&](const Act& act) {
      if (!act.holds() || act.end() != time) {
        return false;
      }
      if (act.event.has_cause_writer()) {
        return int(act.event.cause_writer().pe()) == by.pe &&
               std::ranges::any_of(by.near(time, time),
                                   [&](const Act& write) { return write.lands_at(time); });
      }
      const Lane& cause = recorded_.processes.at(process).at(act.event.cause_track());
      return &cause == &by || is_released(process, cause, time - act.event.amount(), by);
    });
  }

  // No wait is on the path, and what counts as plain code or overhead hides no event.
  bool is_true(const Step& step) const {
    const std::int64_t start = ps(step.start);
    const std::int64_t end = ps(step.end);
    const std::span<const Act> acts = lane(step.track).near(start, end);
    const auto is_its_span = [&](const Act& act) {
      return step.span != nullptr && !act.holds() &&
             act.label.where().line() == trace_[step.span->label].where.line;
    };
    switch (step.kind) {
      case StepKind::span:
        return std::ranges::any_of(acts, [&](const Act& act) {
          return is_its_span(act) && act.start() <= start && end <= act.end();
        });
      case StepKind::on_its_way:
        return std::ranges::any_of(acts, [&](const Act& act) {
          return is_its_span(act) && act.end() == start &&
                 (act.lands_at(end) || act.event.kind() == Event::CALL);
        });
      default:
        return std::ranges::none_of(acts, [&](const Act& act) {
          return std::max(act.start(), start) < std::min(act.end(), end);
        });
    }
  }

  const Recorded recorded_;
  const Trace trace_;
  std::vector<const Lane*> lanes_;
};

class Traced : public testing::Test {
 protected:
  void record(const std::string& example, int pes, const std::string& size, Words options = {}) {
    options.insert(options.end(), {"--trace", path});
    const Words more = size.empty() || example == "hccl_all_gather" ? Words{} : Words{size};
    const Result result =
        run_job(pes, pe_program(build_path("examples/" + example), more), options);
    ASSERT_EQ(result.status, 0) << result;
  }

  // The terminal books as scalar code just what the path does.
  void expect_the_same_in_the_terminal(const Trace& trace) const {
    Duration scalar{};
    for (const Step& step : find_critical_path(trace).steps) {
      scalar += step.kind == StepKind::scalar_code ? step.duration() : Duration{};
    }
    const std::string out = run({{build_path("bin/shmsim"), "report", path}}).out;
    EXPECT_TRUE(contains(out, "Critical path of " + time_text(trace.end.time_since_epoch())))
        << out;
    EXPECT_TRUE(contains(out, " host at 0 ps to ")) << out;
    if (const std::size_t row = out.find("  scalar code"); row != out.npos) {
      const std::size_t line = out.rfind('\n', row);
      EXPECT_TRUE(contains(out.substr(line, row - line), " " + time_text(scalar) + " ")) << out;
    }
  }

  const TemporaryDirectory folder;
  const std::string path = folder / "run.trace";
};

class EveryExample : public Traced, public testing::WithParamInterface<std::size_t> {
 protected:
  int judge(int pes, const std::string& size, const Words& options = {}) {
    SCOPED_TRACE(fmt::format("{} PEs {}", pes, fmt::join(options, " ")));
    record(protocol.example, pes, size, options);
    const Judge judge(path);
    judge.expect_unbroken_path();
    expect_the_same_in_the_terminal(judge.trace());
    return judge.expect_true_arrows(protocol, pes);
  }

  const Protocol& protocol = kProtocols[GetParam()];
};

TEST_P(EveryExample, HasAWholePathAndTrueArrowsOn2To64Pes) {
  int judged = judge(8, protocol.example == "all_gather_matmul" ? "6" : "6000");
  for (const int pes :
       std::set{2, 3, 5, 16, 24, std::min(32, protocol.most_pes), protocol.most_pes}) {
    judged += judge(pes, protocol.size);
  }
  // A hostile schedule delays PEs, and lets a signal leave only when its line is written back.
  for (const char* seed : {"1", "2", "3"}) {
    judged += judge(5, protocol.size, {"--check", "--seed", seed});
  }
  EXPECT_GT(judged, 0) << "no arrow leads to " << protocol.wait;
}

INSTANTIATE_TEST_SUITE_P(Examples, EveryExample, testing::Range(0UL, std::size(kProtocols)),
                         [](const auto& info) { return kProtocols[info.param].example; });

TEST(Protocols, CoverEveryExampleWithAKernel) {
  for (const std::filesystem::path name : names_in(source_path("examples"))) {
    if (name.extension() == ".cpp") {
      EXPECT_EQ(std::ranges::count(kProtocols, name.stem().string(), &Protocol::example), 1)
          << name;
    }
  }
}

TEST_F(Traced, AJobWithoutKernelsHasAWholePath) {
  for (const int pes : {2, 8, 16, 24, 32, 64}) {
    record("hello_address", pes, "");
    const Judge judge(path);
    judge.expect_unbroken_path();
    judge.expect_true_arrows({"", "no call", ""}, pes);
  }
}

// Older releases record no landings.
TEST_F(Traced, WithoutLandingsThePathAndTheSignalsAreTheSame) {
  record("all_reduce", 16, "");
  const std::string older = folder / "older.trace";
  trace::TraceFile file(older, "older", 1 << 30);
  for (trace::wire::Chunk& chunk : chunks_in(path)) {
    for (Event& event : *chunk.mutable_events()) {
      event.clear_landing();
    }
    file.append(chunk.SerializeAsString());
  }
  const auto outline = [](const Trace& trace) {
    std::vector<std::pair<TrackId, std::int64_t>> points;
    for (const Step& step : find_critical_path(trace).steps) {
      points.emplace_back(step.track, ps(step.start));
    }
    const Timeline timeline = lay_out(trace);
    for (const Arrow& arrow : timeline.arrows) {
      if (trace[arrow.to.slice.span->label].callee == kWait) {
        points.emplace_back(timeline.rows[arrow.from.row].track, ps(arrow.from.time));
      }
    }
    return points;
  };
  EXPECT_EQ(outline(read_trace(older)), outline(read_trace(path)));
}

}  // namespace
}  // namespace shmsim::test
