#include "tools/report/kernel_profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "device/base/abridged.h"
#include "tools/report/words.h"

namespace shmsim::report_tool {
namespace {

using Unit = Counter::Unit;

// The vendor's profiler also blames a pipe from this ratio on.
constexpr double kBoundingRatio = 0.8;
constexpr double kLaunchBoundShare = 0.5;
// Smaller shares, and blocks that are less uneven, are not worth a sentence.
constexpr double kNotableShare = 0.2;
constexpr double kUnevenFactor = 1.25;

struct PipeWords {
  const char* column;
  const char* unit;
  bool copies;
};
constexpr std::array<PipeWords, kPipeCount> kPipeWords = {
    {{"scalar", "the scalar unit", false},
     {"vec", "the vector unit", false},
     {"mac", "the cube unit", false},
     {"mte1", "MTE1 (L1 to L0)", true},
     {"mte2", "MTE2 (loads)", true},
     {"mte3", "MTE3 (stores)", true},
     {"fixpipe", "Fixpipe (from L0C)", true}}};

// The cube cores or the vector cores.
struct CoreKind {
  const char* name;
  const char* prefix;
  const char* time_column;
  std::span<const Pipe> pipes;
  CoreUse KernelUse::* use;
  std::uint32_t Trace::* count;
};
constexpr std::array kCubePipes = {Pipe::cube, Pipe::scalar, Pipe::mte1,
                                   Pipe::mte2, Pipe::mte3,   Pipe::fixpipe};
constexpr std::array kVectorPipes = {Pipe::vector, Pipe::scalar, Pipe::mte2, Pipe::mte3};
constexpr CoreKind kCubeKind{
    "cube", "aic", "aicore_time(us)", kCubePipes, &KernelUse::cube, &Trace::cube_cores};
constexpr CoreKind kVectorKind{
    "vector", "aiv", "aiv_time(us)", kVectorPipes, &KernelUse::vector, &Trace::vector_cores};
constexpr std::array kCoreKinds = {&kCubeKind, &kVectorKind};

std::string column_stem(const CoreKind& kind, Pipe pipe) {
  return fmt::format("{}_{}", kind.prefix, kPipeWords[raw(pipe)].column);
}

double per_launch(double sum, const KernelUse& kernel) {
  return sum / static_cast<double>(std::max<std::int64_t>(kernel.launches, 1));
}

Counter time_counter(std::string name, Duration sum, const KernelUse& kernel) {
  return {std::move(name), Unit::microseconds, per_launch(in_microseconds(sum), kernel)};
}

std::vector<Counter> task_counters(const KernelUse& kernel) {
  const std::uint64_t secondary = kernel.is_mixed() ? kernel.vector.blocks : 0;
  return {time_counter("Task Duration(us)", kernel.duration, kernel),
          {"Block Num", Unit::count, per_launch(static_cast<double>(kernel.blocks), kernel)},
          {"Mix Block Num", Unit::count, per_launch(static_cast<double>(secondary), kernel)}};
}

std::vector<Counter> core_counters(const Trace& trace, const KernelUse& kernel,
                                   const CoreKind& kind) {
  const CoreUse& cores = kernel.*kind.use;
  std::vector<Counter> counters = {time_counter(kind.time_column, cores.time, kernel),
                                   {fmt::format("{}_total_cycles", kind.prefix), Unit::count,
                                    per_launch(ratio(cores.in_all_blocks, trace.cycle), kernel)}};
  for (const Pipe pipe : kind.pipes) {
    const Duration busy = cores.pipes[raw(pipe)].busy.time;
    counters.push_back(time_counter(column_stem(kind, pipe) + "_time(us)", busy, kernel));
    counters.push_back({column_stem(kind, pipe) + "_ratio", Unit::ratio, ratio(busy, cores.time)});
  }
  const auto hits = static_cast<double>(cores.hit_bytes);
  const double all = hits + static_cast<double>(cores.miss_bytes);
  counters.push_back({fmt::format("{}_total_hit_rate(%)", kind.prefix), Unit::percent,
                      all > 0 ? std::optional(100 * hits / all) : std::nullopt});
  return counters;
}

struct Candidate {
  const CoreKind* kind;
  const CoreUse* cores;
  Pipe pipe;

  const PipeUse& use() const { return cores->pipes[raw(pipe)]; }
  Duration busy() const { return use().busy.time; }
};

// The busiest first.
std::vector<Candidate> pipes_by_time(const KernelUse& kernel) {
  std::vector<Candidate> pipes;
  for (const CoreKind* kind : kCoreKinds) {
    for (const Pipe pipe : kind->pipes) {
      if (!kernel.on_unified_cores || kind == &kCubeKind || pipe == Pipe::vector) {
        pipes.push_back({kind, &(kernel.*kind->use), pipe});
      }
    }
  }
  std::ranges::stable_sort(pipes, std::greater{}, &Candidate::busy);
  return pipes;
}

class Verdict {
 public:
  Verdict(const Trace& trace, const KernelUse& kernel) : trace_(trace), kernel_(kernel) {}

  Bound find() && {
    const Duration on_cores =
        std::max({core_time_, kernel_.cube.longest_block, kernel_.vector.longest_block});
    const Duration outside = kernel_.duration - std::min(on_cores, kernel_.duration);
    const std::string launch_share = percent_of(outside, kernel_.duration);
    if (ratio(outside, kernel_.duration) >= kLaunchBoundShare || core_time_ == Duration{}) {
      return {
          "launch",
          {fmt::format("Bound by its launch: {} of the task goes to starting it and its blocks.",
                       launch_share)}};
    }
    judge_cores();
    if (ratio(outside, kernel_.duration) >= kNotableShare) {
      say(fmt::format("{} of the task goes to starting it and its blocks.", launch_share));
    }
    judge_blocks();
    return std::move(bound_);
  }

 private:
  void say(std::string sentence) { bound_.sentences.push_back(std::move(sentence)); }

  std::string share(Duration time) const { return percent_of(time, core_time_); }

  std::string name(const Candidate& pipe) const {
    return kPipeWords[raw(pipe.pipe)].unit +
           (kernel_.is_mixed() ? fmt::format(" of the {} cores", pipe.kind->name) : "");
  }

  void name_largest_place(const Activity& activity) {
    // Two calls on one line have two labels.
    std::map<std::string, Duration> places;
    for (const auto& [id, time] : activity.places) {
      const std::string place = place_of(trace_[id].where);
      places[trace_[id].title() + (place.empty() ? "" : " at " + place)] += time;
    }
    const auto largest =
        std::ranges::max_element(places, {}, [](const auto& entry) { return entry.second; });
    if (largest != places.end() && ratio(largest->second, activity.time) >= kNotableShare) {
      say(fmt::format("{} of that is {}.", percent_of(largest->second, activity.time),
                      largest->first));
    }
  }

  void describe_busiest() {
    const PipeUse& use = busiest_.use();
    name_largest_place(use.busy);
    if (kPipeWords[raw(busiest_.pipe)].copies && use.operations != 0) {
      say(fmt::format("Its copies move {} each, on average.",
                      bytes_text(use.bytes / use.operations)));
    }
  }

  void judge_cores() {
    const Activity& stalled = busiest_.cores->stalled;
    const std::string stalls = fmt::format(
        "cores stand still for other cores, engines or PEs {} of their time.", share(stalled.time));
    if (stalled.time > busiest_.busy()) {
      bound_ = {"waiting", {"Bound by waiting: " + stalls}};
      name_largest_place(stalled);
      return;
    }
    if (ratio(busiest_.busy(), core_time_) >= kBoundingRatio) {
      bound_.word = column_stem(*busiest_.kind, busiest_.pipe);
      say(fmt::format("Bound by {}, which is busy {} of the cores' time.", name(busiest_),
                      share(busiest_.busy())));
    } else {
      bound_.word = "latency";
      say(
          fmt::format("Bound by latency: pipes wait for each other, and the busiest, {}, works {} "
                      "of the cores' time.",
                      name(busiest_), share(busiest_.busy())));
    }
    describe_busiest();
    if (ratio(pipes_[1].busy(), core_time_) >= kBoundingRatio) {
      say(fmt::format("Close behind is {}, at {}.", name(pipes_[1]), share(pipes_[1].busy())));
    }
    if (ratio(stalled.time, core_time_) >= kNotableShare) {
      say("The " + stalls);
      name_largest_place(stalled);
    }
  }

  void judge_blocks() {
    const CoreUse& cores = *busiest_.cores;
    if (const double factor = ratio(cores.longest_block, cores.time); factor >= kUnevenFactor) {
      say(fmt::format("The work is uneven: the longest block takes {:.1f} times a core's share.",
                      factor));
    }
    const CoreKind& kind = kernel_.on_unified_cores ? kCubeKind : *busiest_.kind;
    const double used = per_launch(static_cast<double>(cores.blocks), kernel_);
    if (const std::uint32_t count = trace_.*kind.count; used < count) {
      say(fmt::format("It uses {:.3g} of the chip's {} {} cores.", used, count, kind.name));
    }
  }

  const Trace& trace_;
  const KernelUse& kernel_;
  // Of a mixed kernel, the side that ends early bounds nothing.
  const Duration core_time_ = std::max(kernel_.cube.time, kernel_.vector.time);
  const std::vector<Candidate> pipes_ = pipes_by_time(kernel_);
  const Candidate& busiest_ = pipes_[0];
  Bound bound_;
};

}  // namespace

std::string Counter::text() const {
  return value ? fmt::format("{:.{}f}", *value, unit == Unit::count ? 0 : 3) : "N/A";
}

const char* task_type(const KernelUse& kernel) {
  if (kernel.cube.blocks == 0) {
    return kernel.vector.blocks != 0 ? "AI_VECTOR_CORE" : "N/A";
  }
  return kernel.is_mixed() ? "MIX_AIC" : "AI_CORE";
}

std::vector<Counter> all_counters(const Trace& trace, const KernelUse& kernel) {
  std::vector<Counter> counters = task_counters(kernel);
  for (const CoreKind* kind : kCoreKinds) {
    std::ranges::move(core_counters(trace, kernel, *kind), std::back_inserter(counters));
  }
  return counters;
}

Bound bound_of(const Trace& trace, const KernelUse& kernel) {
  return Verdict(trace, kernel).find();
}

Table profile_table(const Trace& trace, const KernelUse& kernel) {
  Table table{
      fmt::format("Profile of {}: {}, {}", abridged(kernel.name), task_type(kernel),
                  kernel.launches == 1 ? "1 launch"
                                       : fmt::format("the mean of {} launches", kernel.launches)),
      {{"column"}, {"value", true}, {"column"}, {"value", true}}};
  // Two to a row, so that a pipe's time stands beside its ratio.
  const auto add = [&](std::span<const Counter> counters) {
    for (std::size_t first = 0; first < counters.size(); first += 2) {
      Table::Row row{{counters[first].name, counters[first].text(), "", ""}};
      if (first + 1 < counters.size()) {
        const Counter& second = counters[first + 1];
        row.cells[2] = second.name;
        row.cells[3] = second.text();
        row.share = second.unit == Unit::ratio ? second.value.value_or(0) : 0;
      }
      table.rows.push_back(std::move(row));
    }
  };
  std::vector<Counter> task = task_counters(kernel);
  std::erase_if(task,
                [](const Counter& each) { return each.unit == Unit::count && each.value == 0; });
  add(task);
  for (const CoreKind* kind : kCoreKinds) {
    if ((kernel.*kind->use).blocks != 0) {
      add(core_counters(trace, kernel, *kind));
    }
  }
  table.notes = bound_of(trace, kernel).sentences;
  return table;
}

}  // namespace shmsim::report_tool
