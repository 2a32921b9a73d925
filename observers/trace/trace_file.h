// One process's end of a trace file that all processes of a run append to.
//
// The writers need not know of each other, since PEs may be started by hand. They meet through two
// locks on the file: one is held while the file changes, and one is shared by all living writers.
// A process starts the file afresh unless its run is the file's, or, with no launcher to name the
// run, another writer still lives.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "bootstrap/descriptor.h"
#include "observers/trace/format.h"

namespace shmsim::trace {

// The launcher names each run in this variable.
inline constexpr const char* kRunVariable = "SHMSIM_RUN";

class TraceFile {
 public:
  // The name is empty without a launcher.
  // Throws std::runtime_error, and leaves the file as it is, if it cannot be written, holds
  // something other than a trace, or is being written by another run.
  TraceFile(std::string path, std::string_view run_name, std::uint64_t limit_bytes);

  std::uint32_t process() const { return process_; }

  // Returns false once recording has stopped. The process that stops it tells the user why.
  bool append(std::string_view chunk);

 private:
  void join(std::uint64_t run);
  bool stop(Header header, Stop reason, std::string_view why);

  std::string path_;
  std::uint64_t limit_bytes_;
  bootstrap::Descriptor file_;
  std::uint32_t process_ = 0;
};

}  // namespace shmsim::trace
