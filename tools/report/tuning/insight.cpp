// The container that MindStudio Insight opens for an operator: a row of sections, each with a head
// of 12 bytes and padded to a multiple of 4. docs/tuning.md gives the bytes.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ostream>

#include "tools/report/critical_path.h"
#include "tools/report/kernel_profile.h"
#include "tools/report/profiles.h"
#include "tools/report/quotes.h"
#include "tools/report/tuning/outputs.h"
#include "tools/report/words.h"

namespace shmsim::report_tool {
namespace {

enum class Section : std::uint8_t {
  source = 1,
  timeline = 2,
  lines = 3,
  instructions = 4,
  details = 5,
  pipe_chart = 6,
};

constexpr std::string_view kHeadMark = "\x5A\x5A";
constexpr std::size_t kPathBytes = 4096;
constexpr int kPercentUnit = 3;
// Insight refuses a file of more than 500 MB. The rest is for the other sections.
constexpr std::size_t kMostTimelineBytes = 400'000'000;
// A trace can name any line, and the lines before it take room.
constexpr std::uint32_t kMostSourceLines = 1'000'000;

// The length in the head leaves out the path, which only a source has.
void write_section(std::ostream& out, Section section, std::string_view contents,
                   std::string_view path = {}) {
  const std::uint64_t length = round_up(contents.size(), 4);
  const std::string padding(length - contents.size(), '\0');
  out.write(reinterpret_cast<const char*>(&length), sizeof length);
  out << static_cast<char>(section) << static_cast<char>(padding.size()) << kHeadMark;
  if (section == Section::source) {
    out << path << std::string(kPathBytes - path.size(), '\0');
  }
  out << contents << padding;
}

// Insight shows 0 for a figure that does not fit 32 bits.
Json fitted(Json value) {
  if (value.is_structured()) {
    for (Json& part : value) {
      part = fitted(std::move(part));
    }
  } else if (value.is_number_unsigned()) {
    value = std::min<std::uint64_t>(value.get<std::uint64_t>(),
                                    std::numeric_limits<std::int32_t>::max());
  }
  return value;
}

// The whole file if it is known to be what ran, and otherwise only the lines that the trace holds.
std::string source_text(Quotes& quotes, const std::string& file,
                        const std::vector<const Label*>& labels) {
  std::vector<std::string> lines = quotes.untouched_file(file);
  if (!std::ranges::all_of(labels, [&](const Label* label) {
        return label->where.line <= lines.size() &&
               (!label->source || *label->source == lines[label->where.line - 1]);
      })) {
    lines.clear();
    for (const Label* label : labels) {
      lines.resize(std::max<std::size_t>(lines.size(), label->where.line));
      lines[label->where.line - 1] = label->source.value_or("");
    }
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

void write_sources(std::ostream& out, const Trace& trace) {
  std::map<std::string, std::vector<const Label*>> files;
  for (const Track& track : trace.tracks) {
    for (const auto& [id, cost] : track.costs) {
      const SourceLocation& where = trace[id].where;
      if (track.kind == AgentKind::pipe && where.line >= 1 && where.line <= kMostSourceLines) {
        files[where.file].push_back(&trace[id]);
      }
    }
  }
  Quotes quotes(trace);
  for (const auto& [file, labels] : files) {
    const std::string as_in_json = Json::parse(text_of(file));
    if (!file.empty() && as_in_json.size() < kPathBytes) {
      write_section(out, Section::source, source_text(quotes, file, labels), as_in_json);
    }
  }
}

// A process for each core, with a thread for each pipe. Streams, hosts and engines are their PE's.
class InsightTimeline {
 public:
  explicit InsightTimeline(const Trace& trace) : trace_(trace) {
    for (const Track& track : trace.tracks) {
      if (track.kind == AgentKind::junction) {
        continue;
      }
      for (const std::vector<Span>* spans : {&track.scopes, &track.spans}) {
        for (const Span& span : *spans) {
          if (span.kind != SpanKind::handover) {
            slices_.push_back({&track, &span});
          }
        }
      }
    }
    std::ranges::stable_sort(slices_, {}, [](const Placed& slice) { return slice.span->start; });
  }

  // Empty if there is nothing to show.
  std::string text() const {
    // Insight looks for the first key before the first bracket.
    std::string text = R"({"profilingType":"op","displayTimeUnit":"ns","schemaVersion":1,)"
                       R"("traceEvents":[)";
    const char* separator = "";
    for (const Placed& slice : slices_) {
      Json event = event_of(slice);
      const bool is_full = text.size() > kMostTimelineBytes;
      if (is_full) {
        event["name"] = "The timeline stops here, as Insight opens no more; try --kernel";
        event["dur"] = in_microseconds(trace_.end - slice.span->start);
      }
      text += std::exchange(separator, ",\n") + text_of(event);
      if (is_full) {
        break;
      }
    }
    return slices_.empty() ? "" : text + "]}";
  }

 private:
  struct Placed {
    const Track* track;
    const Span* span;
  };

  Json event_of(const Placed& slice) const {
    const auto& [track, span] = slice;
    const Label& label = trace_[span->label];
    const bool on_core = track->kind == AgentKind::pipe;
    const bool waits = span->kind == SpanKind::wait;
    const std::string thread = span->kind == SpanKind::block ? "BLOCK"
                               : on_core                     ? profile_pipe_name(track->pipe)
                                                             : local_name(trace_, *track);
    const std::string detail = waits ? "waited for " + full_name(trace_, waited_for(trace_, *span))
                               : span->kind == SpanKind::operation
                                   ? fmt::format("{}, {} bytes", label.name, span->amount)
                                   : label.name;
    return {{"args",
             {{"code", label.where.file.empty()
                           ? ""
                           : fmt::format("{}:{}", label.where.file, label.where.line)},
              {"detail", detail}}},
            {"cname", waits ? "wait" : thread},  // It chooses the colour.
            {"dur", in_microseconds(span->duration())},
            {"name", label.title()},
            {"ph", "X"},
            {"pid", on_core ? profile_core_name(trace_, *track)
                            : trace_.processes.at(track->process).name},
            {"tid", thread},
            {"ts", in_microseconds(span->start.time_since_epoch())}};
  }

  const Trace& trace_;
  std::vector<Placed> slices_;
};

// Insight's details are those of one launch.
class InsightDetails {
 public:
  InsightDetails(const Trace& trace, const KernelLaunch& launch)
      : trace_(trace), launch_(launch), meter_(trace) {
    for (const KernelLaunch::Block& block : launch.blocks) {
      // The vector cores of a mixed block are numbered on through all blocks.
      const std::uint64_t number = block.scope->amount;
      if (trace[block.core].core_type != CoreType::vector) {
        blocks_[number]["cube0"] = meter_.of(block);
      } else {
        blocks_[number / vectors_][fmt::format("vector{}", number % vectors_)] = meter_.of(block);
      }
    }
  }

  Json overview() const {
    const Track& stream = trace_[launch_.stream];
    return {{"advice", advice()},
            {"block_dim", std::to_string(kernel_.blocks)},
            {is_mixed_ ? "mix_block_detail" : "block_detail", block_table()},
            {"device_id", std::to_string(stream.device)},
            {"duration", in_microseconds(kernel_.duration)},
            {"mix_block_dim", is_mixed_ ? std::to_string(kernel_.vector.blocks) : "-1"},
            {"name", kernel_.name},
            {"op_type", is_mixed_                  ? "mix"
                        : kernel_.cube.blocks != 0 ? "cube"
                                                   : "vector"},
            {"pid", trace_.processes.at(stream.process).name},
            {"soc", trace_.chip}};
  }

  Json pipe_chart() const {
    Json bars = Json::array();
    for (const auto& [number, cores] : blocks_) {
      for (const auto& [core, use] : cores) {
        for (std::size_t pipe = 0; pipe < kPipeCount; ++pipe) {
          if (const Duration busy = use.pipes[pipe].busy.time; busy > Duration{}) {
            bars.push_back(
                {{"block_id", std::to_string(number)},
                 {"block_type", core},
                 {"name", fmt::format("{} {}", core, profile_pipe_name(static_cast<Pipe>(pipe)))},
                 {"origin_value", cycles_in(trace_, busy)},
                 {"unit", kPercentUnit},
                 {"value", std::round(10'000 * ratio(busy, use.time)) / 100}});
          }
        }
      }
    }
    return {{"advice", advice()}, {"subblock_detail", bars}};
  }

 private:
  std::vector<std::string> advice() const {
    std::vector<std::string> sentences = bound_of(trace_, kernel_).sentences;
    sentences.insert(sentences.end(), trace_.gaps.begin(), trace_.gaps.end());
    return sentences;
  }

  Json block_table() const {
    const auto time_of = [](const CoreUse& use) {
      return fmt::format("{:.6f}", in_microseconds(use.time));
    };
    const Json heads = is_mixed_ ? Json{"Block ID", "Cube0 Duration (μs)", "Vector0 Duration (μs)",
                                        "Vector1 Duration (μs)"}
                                 : Json{"Block ID", "Core Type", "Duration (μs)"};
    Json rows = Json::array();
    for (const auto& [number, cores] : blocks_) {
      std::vector<std::string> cells = {std::to_string(number)};
      if (is_mixed_) {
        for (const char* core : {"cube0", "vector0", "vector1"}) {
          cells.push_back(cores.contains(core) ? time_of(cores.at(core)) : "NA");
        }
      } else {
        cells.insert(cells.end(), {cores.begin()->first, time_of(cores.begin()->second)});
      }
      rows.push_back({{"value", cells}});
    }
    return {{"head_name", heads}, {"row", rows}, {"size", {rows.size() + 1, heads.size()}}};
  }

  const Trace& trace_;
  const KernelLaunch& launch_;
  const UseMeter meter_;
  const KernelUse kernel_ = meter_.of(launch_);
  const bool is_mixed_ = kernel_.is_mixed();
  const std::uint64_t vectors_ = is_mixed_ && kernel_.vector.blocks > kernel_.blocks ? 2 : 1;
  std::map<std::uint64_t, std::map<std::string, CoreUse>> blocks_;
};

std::string marked(const Json& overview) {
  return std::string(kInsightOwner) + "," + text_of(overview).substr(1);
}

}  // namespace

void write_insight(std::ostream& out, const Trace& trace) {
  const std::vector<KernelLaunch> launches = launches_of(trace);
  if (launches.empty()) {
    write_section(out, Section::details, marked({{"advice", trace.gaps}, {"soc", trace.chip}}));
  } else {
    const InsightDetails details(
        trace, *std::ranges::max_element(
                   launches, {}, [](const KernelLaunch& each) { return each.scope->duration(); }));
    write_section(out, Section::details, marked(details.overview()));
    write_section(out, Section::pipe_chart, text_of(details.pipe_chart()));
  }
  write_sources(out, trace);
  write_section(out, Section::lines, text_of(fitted(line_profile(trace))));
  write_section(out, Section::instructions, text_of(fitted(instruction_profile(trace))));
  if (const std::string timeline = InsightTimeline(trace).text(); !timeline.empty()) {
    write_section(out, Section::timeline, timeline);
  }
}

}  // namespace shmsim::report_tool
