#pragma once

#include <fmt/core.h>

#include <charconv>
#include <limits>
#include <stdexcept>
#include <string_view>

namespace shmsim {

// Throws std::invalid_argument, whose text says what the value must be.
template <typename Number>
Number parse_number(std::string_view value, Number least,
                    Number most = std::numeric_limits<Number>::max()) {
  Number number{};
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (error != std::errc{} || end != value.data() + value.size() ||
      !(number >= least && number <= most)) {
    throw std::invalid_argument(fmt::format("must be a number from {} to {}", least, most));
  }
  return number;
}

}  // namespace shmsim
