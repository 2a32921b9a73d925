// `shmsim report`: reads a trace, prints its summary, and writes the files that are asked for.
#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "tools/launcher/subcommand.h"
#include "tools/report/outputs.h"

namespace shmsim::launcher {
namespace {

namespace files = std::filesystem;

struct Output {
  const char* flag;
  const char* usual_name;
  const char* help;
  void (*write)(std::ostream&, const report_tool::Trace&);
};

constexpr const char* kFolderFlag = "--output";
constexpr std::array kOutputs = {
    Output{"--html", "report.html", "Write one page that works offline", report_tool::write_page},
    Output{"--perfetto", "perfetto.json", "Write a timeline for Perfetto",
           report_tool::write_perfetto},
    Output{"--lines", "lines.json", "Write the cycles of each source line, as JSON",
           report_tool::write_line_profile},
    Output{"--instructions", "instructions.json", "Write the cycles of each operation, as JSON",
           report_tool::write_instruction_profile},
};

// Empty if the output is not wanted.
files::path path_of(const Output& output, const Arguments& arguments) {
  if (arguments.flags.contains(output.flag)) {
    return arguments.flags.at(output.flag);
  }
  if (arguments.flags.contains(kFolderFlag)) {
    return files::path(arguments.flags.at(kFolderFlag)) / output.usual_name;
  }
  return {};
}

void write_file(const Output& output, const files::path& path, const report_tool::Trace& trace) {
  std::ofstream file(path, std::ios::binary);
  const bool opened = file.is_open();
  if (opened) {
    output.write(file, trace);
    file.close();
  }
  if (!file) {
    const std::string why = std::strerror(errno);
    if (opened && files::is_regular_file(files::symlink_status(path))) {
      files::remove(path);
    }
    throw std::runtime_error(fmt::format("cannot write '{}': {}", path.string(), why));
  }
}

int report_on_trace(const Arguments& arguments) {
  if (arguments.operands.size() != 1) {
    throw UsageError("one trace is needed, as in 'shmsim report run.trace'");
  }
  for (const auto& [flag, value] : arguments.flags) {
    std::error_code absent;
    if (value.empty() || files::equivalent(value, arguments.operands[0], absent)) {
      throw UsageError(fmt::format("{} needs another name than '{}'", flag, value));
    }
  }
  const report_tool::Trace trace = report_tool::read_trace(arguments.operands[0]);
  if (arguments.flags.contains(kFolderFlag)) {
    const std::string& folder = arguments.flags.at(kFolderFlag);
    if (std::error_code error; files::create_directories(folder, error), error) {
      throw std::runtime_error(fmt::format("cannot make '{}': {}", folder, error.message()));
    }
  }
  std::string written;
  for (const Output& output : kOutputs) {
    if (const files::path path = path_of(output, arguments); !path.empty()) {
      write_file(output, path, trace);
      written += fmt::format("Wrote {}\n", path.string());
    }
  }
  report_tool::write_summary(std::cout, trace);
  std::cout << '\n'
            << (written.empty() ? "For a timeline, add --html FILE or --perfetto FILE.\n"
                                : written);
  return 0;
}

}  // namespace

Subcommand report_command() {
  std::vector<Flag> flags;
  for (const Output& output : kOutputs) {
    flags.push_back({output.flag, "FILE", output.help});
  }
  flags.push_back({kFolderFlag, "FOLDER", "Write all four into a folder"});
  return {.name = "report",
          .summary = "Show where the time of a recorded run went",
          .operands = "TRACE",
          .examples =
              "Examples:\n"
              "  shmsim run -n 8 --trace run.trace -- ./app {npes} {pe} {ipport}\n"
              "  shmsim report run.trace --html run.html",
          .flags = flags,
          .run = report_on_trace};
}

}  // namespace shmsim::launcher
