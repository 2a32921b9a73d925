#include "device/base/abridged.h"

namespace shmsim {
namespace {

constexpr std::size_t kLongestName = 100;

// The brackets of operator<< and its kin are no arguments, and only come last.
std::string with_levels(std::string_view name, int levels) {
  const std::size_t end = std::min(name.rfind("::operator"), name.size());
  std::string kept;
  int depth = 0;
  for (const char letter : name.substr(0, end)) {
    depth -= letter == '>' ? 1 : 0;
    if (depth <= levels) {
      kept += letter;
      kept += letter == '<' && depth == levels ? "..." : "";
    }
    depth += letter == '<' ? 1 : 0;
  }
  return kept.append(name.substr(end));
}

}  // namespace

std::string abridged(std::string_view name) {
  std::string kept(name);
  for (int levels = 3; levels >= 0 && kept.size() > kLongestName; --levels) {
    kept = with_levels(name, levels);
  }
  return kept;
}

}  // namespace shmsim
