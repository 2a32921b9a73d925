// Whatever a trace file holds, the reader refuses it or every report can be written. The same bytes
// are tried as a file, as its frames, and as a chunk, since few mutations would pass a checksum.
#include <fmt/core.h>
#include <sys/mman.h>

#include <cstdlib>
#include <sstream>

#include "bootstrap/descriptor.h"
#include "observers/trace/format.h"
#include "proto/trace.pb.h"
#include "tools/report/outputs.h"
#include "tools/report/tuning/outputs.h"

namespace shmsim::report_tool {
namespace {

template <typename Record>
std::string bytes_of(const Record& record) {
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

std::string frame_of(const std::string& chunk) {
  const auto bytes = static_cast<std::uint32_t>(chunk.size());
  return bytes_of(trace::FrameHead{bytes, trace::checksum_of(chunk)}) + chunk;
}

std::string file_of(const std::string& frames) {
  return bytes_of(trace::Header{.end = sizeof(trace::Header) + frames.size()}) + frames;
}

// Appended to a chunk, it makes that the news of a second PE.
std::string second_identity() {
  trace::wire::Chunk chunk;
  chunk.set_process(1);
  chunk.mutable_identity()->set_pe(1);
  return chunk.SerializeAsString();
}

// The reports may quote source files, and the input must not choose which files are read.
void point_at_this_source(Trace& trace) {
  const auto point = [](SourceLocation& where) { where.file = where.file.empty() ? "" : __FILE__; };
  for (Label& label : trace.labels) {
    point(label.where);
  }
  for (RecordedFinding& finding : trace.findings) {
    for (Remark& remark : finding.remarks) {
      point(remark.where);
    }
  }
}

void read_and_report(const std::string& contents) {
  const bootstrap::Descriptor file(::memfd_create("trace", 0));
  if (::write(file.get(), contents.data(), contents.size()) < 0) {
    std::abort();
  }
  Trace trace;
  try {
    trace = read_trace(fmt::format("/proc/self/fd/{}", file.get()));
  } catch (const std::runtime_error&) {
    return;
  }
  point_at_this_source(trace);
  for (const auto write : {write_summary, write_page, write_perfetto, write_line_profile,
                           write_instruction_profile, write_op_summary, write_insight}) {
    std::ostringstream out;
    write(out, trace);
  }
  std::ostringstream out;
  write_comparison(out, trace, trace);
  write_comparison(out, {}, trace);
}

}  // namespace
}  // namespace shmsim::report_tool

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace shmsim::report_tool;
  const std::string bytes(data, size);
  read_and_report(bytes);
  read_and_report(file_of(bytes));
  read_and_report(file_of(frame_of(bytes) + frame_of(bytes + second_identity())));
  return 0;
}
