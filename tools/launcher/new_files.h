// Files that take their names only once all of them are whole. After a failure, or a signal that
// ends the command, the old files are as they were and nothing else remains.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <utility>
#include <vector>

#include "device/base/function_ref.h"

namespace shmsim::launcher {

// There is one at a time. Every function throws std::runtime_error, which names the file.
class NewFiles {
 public:
  NewFiles();
  NewFiles(const NewFiles&) = delete;
  NewFiles& operator=(const NewFiles&) = delete;
  ~NewFiles();

  void make_folder(const std::filesystem::path& folder);

  // A stream is written at once. A link keeps pointing where it did, and a file keeps its mode.
  void write(const std::filesystem::path& path, FunctionRef<void(std::ostream&)> fill);

  void commit();

 private:
  std::filesystem::path make_draft_of(const std::filesystem::path& target);

  std::vector<std::pair<std::filesystem::path, std::filesystem::path>> drafts_;  // And targets.
};

}  // namespace shmsim::launcher
