// One process's end of a trace file that all processes of a run append to.
//
// A process starts the file afresh unless its run is the file's, or, with no launcher to name the
// run, another writer still lives.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "device/base/function_ref.h"
#include "device/base/shared_file.h"
#include "observers/trace/format.h"

namespace shmsim::trace {

// The launcher names each run in this variable.
inline constexpr const char* kRunVariable = "SHMSIM_RUN";

enum class Contents { nothing, earlier_run, this_run };

class TraceFile {
 public:
  // The name is empty without a launcher.
  // Throws std::runtime_error, and leaves the file as it is, if it cannot be written, holds
  // something other than a trace, or is being written by another run.
  TraceFile(std::string path, std::string_view run_name, std::uint64_t limit_bytes);

  // Throws likewise, and changes nothing.
  static Contents inspect(const std::string& path, std::string_view run_name);

  std::uint32_t process() const { return process_; }
  std::uint32_t add_process();  // A number for one on another host, whose chunks this appends.

  struct Extent {
    std::uint64_t offset;
    std::uint64_t bytes;
  };
  std::optional<Extent> first_chunk() const { return first_chunk_; }  // Of this process.
  std::string read(Extent extent) const;
  // Those of all processes, from this one's first on.
  void for_each_chunk(FunctionRef<void(const std::string&)> visit) const;

  // Returns false once recording has stopped. The process that stops it tells the user why.
  bool append(std::string_view chunk);

 private:
  void join(std::uint64_t run);
  bool stop(Header header, Stop reason, std::string_view why);

  std::string path_;
  std::uint64_t limit_bytes_;
  std::optional<SharedFile> file_;  // None for /dev/null.
  std::uint32_t process_ = 0;
  std::optional<Extent> first_chunk_;
};

}  // namespace shmsim::trace
