// JSON text, whatever bytes the program's names hold.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace shmsim::report_tool {

using Json = nlohmann::json;

inline std::string text_of(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace shmsim::report_tool
