// The headers that hold none of the user's code. A conda environment may lie anywhere.
#pragma once

#include <algorithm>
#include <string_view>

namespace shmsim {

inline bool is_system_header(std::string_view file) {
  static constexpr std::string_view kFolders[] = {
      "/usr/include/", "/include/c++/", "/include/gmock/", "/include/gtest/", "/include/shmsim/"};
  return std::ranges::any_of(kFolders, [&](auto folder) { return file.find(folder) != file.npos; });
}

}  // namespace shmsim
