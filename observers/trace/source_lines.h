// The text of the program's lines, as far as it is known to be what was compiled.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "device/base/site.h"

namespace shmsim::trace {

class SourceLines {
 public:
  // Empty if the file is gone, or is newer than the program or library that holds the site.
  std::string text_at(Site site, const SourceLocation& where);
  // Without a site, the file must be as old as all that have held one.
  std::string text_at(const SourceLocation& where) { return text_if_older(oldest_build_, where); }

 private:
  using FileTime = std::filesystem::file_time_type;
  struct File {
    std::vector<std::string> lines;
    FileTime written = FileTime::max();
  };

  const File& file_at(const std::string& path);
  std::string text_if_older(FileTime built, const SourceLocation& where);

  // A library may be built again while the run uses its old code.
  const FileTime run_began_ = FileTime::clock::now();
  FileTime oldest_build_ = run_began_;
  std::map<std::string, File> files_;
};

}  // namespace shmsim::trace
