// Reads the frames of a trace file. A file that merely ends early is read as far as it goes.
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "device/base/function_ref.h"
#include "observers/trace/format.h"
#include "tools/report/assembler.h"
#include "tools/report/jobs.h"

namespace shmsim::report_tool {
namespace {

// Far above any chunk, so that a damaged length cannot ask for all memory.
constexpr std::uint32_t kLargestFrameBytes = 64 * kMiB;

template <typename Record>
bool read_record(std::istream& file, Record& record) {
  return static_cast<bool>(file.read(reinterpret_cast<char*>(&record), sizeof record));
}

trace::Header read_header(std::istream& file) {
  trace::Header header{.magic = {}};
  const bool whole = read_record(file, header);
  if (file.bad()) {
    throw std::runtime_error(fmt::format("cannot be read: {}", std::strerror(errno)));
  }
  if (header.magic != trace::kMagic) {
    throw std::runtime_error("is not a shmsim trace; 'shmsim run --trace FILE' records one");
  }
  if (!whole) {
    throw std::runtime_error("is cut short before its first event");
  }
  if (header.version != trace::kVersion) {
    throw std::runtime_error(fmt::format("is a trace of version {}, and this shmsim reads only {}",
                                         header.version, trace::kVersion));
  }
  if (header.end < sizeof header || header.stop > trace::Stop::write_failed) {
    throw std::runtime_error("is damaged in its header");
  }
  return header;
}

// Returns false if the file ends before the header says it does.
bool read_frames(std::istream& file, const trace::Header& header,
                 FunctionRef<void(const trace::wire::Chunk&)> take) {
  std::string bytes;
  trace::wire::Chunk chunk;
  for (std::uint64_t offset = sizeof header; offset < header.end;) {
    trace::FrameHead head{};
    if (!read_record(file, head)) {
      return false;
    }
    try {
      const std::uint64_t next = offset + sizeof head + head.bytes;
      expect(head.bytes <= kLargestFrameBytes && next <= header.end, "a frame is too long");
      bytes.resize(head.bytes);
      if (!file.read(bytes.data(), head.bytes)) {
        return false;
      }
      expect(trace::checksum_of(bytes) == head.checksum, "a frame has the wrong checksum");
      expect(chunk.ParseFromString(bytes), "a frame does not hold a chunk");
      take(chunk);
      offset = next;
    } catch (const Damage& damage) {
      throw std::runtime_error(fmt::format("is damaged at byte {}: {}", offset, damage.what));
    }
  }
  return true;
}

std::string unfinished_processes(const Trace& trace) {
  std::string names;
  for (const auto& [number, process] : trace.processes) {
    if (!process.ended) {
      names += (names.empty() ? "" : ", ") + process.name;
    }
  }
  return names;
}

Trace read_open_trace(std::istream& file, std::optional<std::uint32_t> job,
                      const std::string& kernel) {
  const trace::Header header = read_header(file);
  // Which processes belong together is known only at the end, and mostly they all do.
  Assembler assembler;
  JobSorter sorter;
  const bool whole = read_frames(file, header, [&](const trace::wire::Chunk& chunk) {
    sorter.add(chunk);
    assembler.add(chunk);
  });
  const std::vector<std::set<std::uint32_t>> jobs = sorter.jobs();
  const std::size_t chosen = job.value_or(jobs.size());
  if (chosen > jobs.size()) {
    throw std::runtime_error(fmt::format("has no job {}, but only {}", chosen, jobs.size()));
  }
  const auto read_again = [&](const Focus* focus) {
    file.clear();
    if (!file.seekg(sizeof header)) {
      throw std::runtime_error("cannot be read a second time, as a part of it needs");
    }
    assembler = Assembler(focus);
    read_frames(file, header, [&](const trace::wire::Chunk& chunk) {
      if (jobs[chosen - 1].contains(chunk.process())) {
        assembler.add(chunk);
      }
    });
    return assembler.finish();
  };
  Trace trace = jobs.size() > 1 ? read_again(nullptr) : assembler.finish();
  if (!kernel.empty()) {
    const Focus focus(std::exchange(trace, {}), kernel);
    trace = read_again(&focus);
    trace.gaps.push_back(focus.description());
  }
  if (jobs.size() > 1) {
    trace.gaps.push_back(fmt::format(
        "This is job {} of {} that were started by hand and ran side by side; --job shows another.",
        chosen, jobs.size()));
  }
  if (!whole) {
    trace.gaps.emplace_back("The trace is cut short: the end of the file is missing.");
  } else if (header.stop == trace::Stop::size_limit) {
    trace.gaps.emplace_back(
        "The trace is cut short: it reached the limit that --trace-limit sets.");
  } else if (header.stop == trace::Stop::write_failed) {
    trace.gaps.emplace_back("The trace is cut short: no more could be written to the disk.");
  } else if (trace.processes.empty()) {
    trace.gaps.emplace_back("The trace is empty: no process used a device.");
  } else if (const std::string names = unfinished_processes(trace); !names.empty()) {
    trace.gaps.push_back(
        fmt::format("The trace is cut short: {} crashed, was stopped or is still running.", names));
  }
  return trace;
}

}  // namespace

Trace read_trace(const std::string& path, std::optional<std::uint32_t> job,
                 const std::string& kernel) {
  try {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
      throw std::runtime_error(fmt::format("cannot be opened: {}", std::strerror(errno)));
    }
    Trace trace = read_open_trace(file, job, kernel);
    struct stat status{};
    if (::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
      trace.written = status.st_mtim;
    }
    return trace;
  } catch (const Damage& damage) {
    throw std::runtime_error(fmt::format("'{}' is damaged: {}", path, damage.what));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("'{}' {}", path, error.what()));
  }
}

}  // namespace shmsim::report_tool
