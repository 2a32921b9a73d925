// `shmsim report`: reads a trace, prints its summary, and writes the files that are asked for.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "device/base/file_identity.h"
#include "tools/launcher/new_files.h"
#include "tools/launcher/subcommand.h"
#include "tools/report/outputs.h"
#include "tools/report/tuning/outputs.h"

namespace shmsim::launcher {
namespace {

namespace files = std::filesystem;

struct Output {
  const char* flag;
  const char* usual_name;
  const char* help;
  void (*write)(std::ostream&, const report_tool::Trace&);
  // How a file of this kind is known: it starts with the one, and soon has the other.
  std::string_view start;
  std::string_view mark;
  std::size_t bytes_before_start = 0;
};

constexpr const char* kCompareFlag = "--compare";
constexpr const char* kFolderFlag = "--output";
constexpr const char* kJobFlag = "--job";
constexpr const char* kKernelFlag = "--kernel";
constexpr std::size_t kMarkedBytes = 16 * kMiB;  // The profiles first name every core of the job.
constexpr std::array kOutputs = {
    Output{"--html", "report.html", "Write one page that works offline", report_tool::write_page,
           "<!doctype html>", "<title>shmsim report</title>"},
    Output{"--perfetto", "perfetto.json", "Write a timeline for Perfetto",
           report_tool::write_perfetto, R"({"displayTimeUnit":"ns","otherData":{"gaps":)", ""},
    Output{"--lines", "lines.json", "Write the cycles of each source line, as JSON",
           report_tool::write_line_profile, "{\n \"Cores\": [", "],\n \"Files\": ["},
    Output{"--instructions", "instructions.json", "Write the cycles of each operation, as JSON",
           report_tool::write_instruction_profile, "{\n \"Cores\": [", "],\n \"Instructions\": ["},
    Output{"--csv", "op_summary.csv", "Write a row for each launch, in the profiler's columns",
           report_tool::write_op_summary, report_tool::kOpSummaryStart, ""},
    Output{"--insight", "visualize_data.bin", "Write the .bin file that MindStudio Insight opens",
           report_tool::write_insight, report_tool::kInsightOwner, "",
           report_tool::kInsightHeadBytes},
};

struct Wanted {
  const Output* output;
  files::path path;
};

std::vector<Wanted> wanted_outputs(const Arguments& arguments) {
  std::vector<Wanted> wanted;
  for (const Output& output : kOutputs) {
    if (arguments.flags.contains(output.flag)) {
      wanted.push_back({&output, arguments.flags.at(output.flag)});
    } else if (arguments.flags.contains(kFolderFlag)) {
      wanted.push_back({&output, files::path(arguments.flags.at(kFolderFlag)) / output.usual_name});
    }
  }
  return wanted;
}

bool may_replace(const Output& output, const files::path& path) {
  std::error_code absent;
  if (!files::is_regular_file(path, absent) || files::is_empty(path, absent)) {
    return true;
  }
  std::string head(std::min<std::uintmax_t>(files::file_size(path), kMarkedBytes), '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  head.erase(0, output.bytes_before_start);
  return head.starts_with(output.start) && head.find(output.mark) != head.npos;
}

void require_nothing_lost(const std::vector<Wanted>& wanted, const files::path& trace) {
  for (auto each = wanted.begin(); each != wanted.end(); ++each) {
    const auto refuse = [&](std::string_view why) {
      throw UsageError(
          fmt::format("{} cannot write to '{}': {}", each->output->flag, each->path.string(), why));
    };
    if (same_file(each->path, trace)) {
      refuse("that file is the trace");
    }
    if (is_stream(each->path)) {
      continue;
    }
    for (auto other = wanted.begin(); other != each; ++other) {
      if (same_file(each->path, other->path)) {
        refuse(fmt::format("{} writes that file too", other->output->flag));
      }
    }
    if (!may_replace(*each->output, each->path)) {
      refuse("it holds something other than such a report, which would be lost");
    }
  }
}

int report_on_trace(const Arguments& arguments) {
  const bool compares = arguments.flags.contains(kCompareFlag);
  if (arguments.operands.size() != 1) {
    throw UsageError(compares ? "two traces are needed, as in 'shmsim report --compare OLD NEW'"
                              : "one trace is needed, as in 'shmsim report run.trace'");
  }
  for (const auto& [flag, value] : arguments.flags) {
    if (value.empty()) {
      throw UsageError(fmt::format("{} must not be empty", flag));
    }
  }
  const std::vector<Wanted> wanted = wanted_outputs(arguments);
  require_nothing_lost(wanted, arguments.operands[0]);
  const auto read = [&](const std::string& path) {
    return report_tool::read_trace(
        path, number_after(kJobFlag, arguments, 1, UINT32_MAX),
        arguments.flags.contains(kKernelFlag) ? arguments.flags.at(kKernelFlag) : "");
  };
  const std::optional old_trace =
      compares ? std::optional(read(arguments.flags.at(kCompareFlag))) : std::nullopt;
  const report_tool::Trace trace = read(arguments.operands[0]);

  NewFiles new_files;
  if (arguments.flags.contains(kFolderFlag)) {
    new_files.make_folder(arguments.flags.at(kFolderFlag));
  }
  std::string written;
  bool output_is_taken = false;
  for (const Wanted& each : wanted) {
    new_files.write(each.path, [&](std::ostream& out) { each.output->write(out, trace); });
    written += fmt::format("Wrote {}\n", each.path.string());
    output_is_taken |= standard_stream_at(each.path) == STDOUT_FILENO;
  }
  new_files.commit();

  std::ostream& out = output_is_taken ? std::clog : std::cout;
  if (old_trace) {
    report_tool::write_comparison(out, *old_trace, trace);
    out << (written.empty() ? "" : "\n") << written;
    return 0;
  }
  report_tool::write_summary(out, trace);
  out << '\n'
      << (written.empty() ? "For a timeline, add --html FILE or --perfetto FILE.\n" : written);
  return 0;
}

}  // namespace

Subcommand report_command() {
  std::vector<Flag> flags;
  for (const Output& output : kOutputs) {
    flags.push_back({output.flag, "FILE", output.help});
  }
  flags.push_back({kFolderFlag, "FOLDER", "Write all of them into a folder"});
  flags.push_back({kCompareFlag, "OLD", "Show what got faster or slower since this older trace"});
  flags.push_back({kKernelFlag, "NAME", "Show only the time in which this kernel runs"});
  flags.push_back({kJobFlag, "N", "Of several jobs that were started by hand, show this one"});
  return {.name = "report",
          .summary = "Show where the time of a recorded run went",
          .operands = "TRACE",
          .examples =
              "Examples:\n"
              "  shmsim run -n 8 --trace run.trace -- ./app {npes} {pe} {ipport}\n"
              "  shmsim report run.trace --html run.html\n"
              "  shmsim report --compare old.trace run.trace",
          .flags = flags,
          .run = report_on_trace};
}

}  // namespace shmsim::launcher
