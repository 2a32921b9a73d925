#pragma once

#include <fmt/core.h>

#include <charconv>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace shmsim {

// Nothing unless the whole text is such a number.
template <typename Number>
std::optional<Number> number_from(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

// Throws std::invalid_argument, whose text says what the value must be.
template <typename Number>
Number parse_number(std::string_view value, Number least,
                    Number most = std::numeric_limits<Number>::max()) {
  const auto number = number_from<Number>(value);
  if (!number || !(*number >= least && *number <= most)) {
    throw std::invalid_argument(fmt::format("must be a number from {} to {}", least, most));
  }
  return *number;
}

}  // namespace shmsim
