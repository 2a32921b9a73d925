#include "tools/gateway/root_files.h"

#include <fmt/core.h>

#include <cstdlib>

#include "device/base/file_identity.h"
#include "device/os/process.h"
#include "device/settings/settings.h"
#include "proto/trace.pb.h"

namespace shmsim::gateway {

// A stream such as standard output is each PE's own.
bool RootFiles::add_finding(std::string_view line) try {
  if (settings().findings.empty() || is_stream(settings().findings)) {
    return line.empty();
  }
  (findings_ ? *findings_ : findings_.emplace(settings().findings)).append(line);
  return true;
} catch (const std::runtime_error& error) {
  print_error(fmt::format("shmsim: {}\n", error.what()));
  return false;
}

bool RootFiles::open_trace(PeId pe, std::uint64_t offset, std::string_view first_chunk) try {
  if (!trace_) {
    const char* run = std::getenv(trace::kRunVariable);
    trace_.emplace(settings().trace, run != nullptr ? run : "", settings().trace_limit_mib * kMiB);
  }
  return trace_->read({offset, first_chunk.size()}) != first_chunk &&
         senders_.emplace(pe, Sender{trace_->add_process()}).second;
} catch (const std::runtime_error& error) {
  print_error(fmt::format("shmsim: {}\n", error.what()));
  return false;
}

void RootFiles::add_to_trace(PeId pe, std::string_view part, bool ends_chunk) {
  Sender& sender = senders_.at(pe);
  sender.chunk += part;
  if (ends_chunk) {
    // Of two values of one field, a reader of protocol buffers takes the last.
    trace::wire::Chunk renumbering;
    renumbering.set_process(sender.process);
    renumbering.AppendToString(&sender.chunk);
    trace_->append(std::exchange(sender.chunk, {}));
  }
}

}  // namespace shmsim::gateway
