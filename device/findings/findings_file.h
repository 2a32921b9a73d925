// The file of --findings: one line of JSON for each finding, which all PEs of a run append.
// A file whose name ends in .sarif has an opening before them, and a closing that each line moves
// on, so that it is a whole SARIF log however the run ends.
//
// An earlier run's findings stay until a PE of the new run starts its device. The launcher stamps
// the file as it finds it, and the PE that still finds it so empties it.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "device/base/shared_file.h"
#include "device/findings/finding.h"

namespace shmsim {

// Holds the launcher's stamp.
inline constexpr const char* kOldFindingsVariable = "SHMSIM_OLD_FINDINGS";

// Every function throws std::runtime_error, and leaves the file as it is, if it cannot be written
// or holds something other than findings.
class FindingsFile {
 public:
  explicit FindingsFile(std::string path);

  // Changes with the file. Empty unless it holds findings of a run that has ended.
  static std::string stamp_of(const std::string& path);

  std::string line_for(const Finding& finding, bool is_error) const;
  void append(std::string_view line) const;

 private:
  void write_from(std::uint64_t offset, std::string_view bytes, std::string_view replaced) const;

  std::string path_;
  // One of these is open.
  std::optional<SharedFile> file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, std::fclose};
};

// That of the settings, if they name one. A file that cannot take findings ends the process.
class FindingsOutput {
 public:
  FindingsOutput();

  std::string line_for(const Finding& finding, bool is_error) const;
  // False, after saying why, if the line is lost.
  bool append(std::string_view line) const;

 private:
  std::optional<FindingsFile> file_;
};

}  // namespace shmsim
