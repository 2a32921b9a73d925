#include "device/base/number_ranges.h"

#include <fmt/core.h>

namespace shmsim {

std::string numbered(std::string_view noun, const std::set<std::uint32_t>& numbers) {
  std::string text = fmt::format("{}{}", noun, numbers.size() == 1 ? "" : "s");
  for (const std::uint32_t number : numbers) {
    if (number == 0 || !numbers.contains(number - 1)) {
      text += fmt::format("{} {}", number == *numbers.begin() ? "" : ",", number);
    } else if (!numbers.contains(number + 1)) {
      text += fmt::format("-{}", number);
    }
  }
  return text;
}

}  // namespace shmsim
