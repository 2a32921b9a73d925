// The names of data types and formats.
#pragma once

#include <string>

#include "graph/types.h"

namespace shmsim::operators {
const char* name_of(ge::DataType type);  // "DT_FLOAT16".
const char* name_of(ge::Format format);  // "ND".
}  // namespace shmsim::operators

namespace ge {

class AscendString {
 public:
  AscendString(const char* text = "") : text_(text) {}

  const char* GetString() const { return text_.c_str(); }
  bool operator==(const AscendString& other) const { return text_ == other.text_; }
  bool operator<(const AscendString& other) const { return text_ < other.text_; }

 private:
  std::string text_;
};

class TypeUtils {
 public:
  static AscendString DataTypeToAscendString(DataType type) {
    return shmsim::operators::name_of(type);
  }
  static AscendString FormatToAscendString(Format format) {
    return shmsim::operators::name_of(format);
  }
  static std::string DataTypeToSerialString(DataType type) {
    return shmsim::operators::name_of(type);
  }
  static std::string FormatToSerialString(Format format) {
    return shmsim::operators::name_of(format);
  }
  static bool GetDataTypeLength(DataType type, uint32_t& bytes) {
    bytes = static_cast<uint32_t>(GetSizeByDataType(type));
    return GetSizeByDataType(type) > 0;
  }
};

}  // namespace ge
