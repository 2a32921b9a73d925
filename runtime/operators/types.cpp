#include "runtime/operators/types.h"

#include <algorithm>
#include <cctype>

#include "device/timing/chip.h"

namespace shmsim::operators {
namespace {

struct TypeFacts {
  ge::DataType type;
  const char* name;
  const char* spelling;
  std::uint32_t bits;
};

#define TYPE(name, spelling, bits) {ge::name, #name, spelling, bits}
constexpr TypeFacts kTypes[] = {TYPE(DT_FLOAT, "float", 32),
                                TYPE(DT_FLOAT16, "half", 16),
                                TYPE(DT_INT8, "int8_t", 8),
                                TYPE(DT_INT32, "int32_t", 32),
                                TYPE(DT_UINT8, "uint8_t", 8),
                                TYPE(DT_INT16, "int16_t", 16),
                                TYPE(DT_UINT16, "uint16_t", 16),
                                TYPE(DT_UINT32, "uint32_t", 32),
                                TYPE(DT_INT64, "int64_t", 64),
                                TYPE(DT_UINT64, "uint64_t", 64),
                                TYPE(DT_DOUBLE, "double", 64),
                                TYPE(DT_BOOL, "bool", 8),
                                TYPE(DT_COMPLEX64, "complex64", 64),
                                TYPE(DT_COMPLEX128, nullptr, 128),
                                TYPE(DT_BF16, "bfloat16_t", 16),
                                TYPE(DT_INT4, "int4b_t", 4),
                                TYPE(DT_COMPLEX32, "complex32", 32),
                                TYPE(DT_HIFLOAT8, "hifloat8_t", 8),
                                TYPE(DT_FLOAT8_E5M2, "fp8_e5m2_t", 8),
                                TYPE(DT_FLOAT8_E4M3FN, "fp8_e4m3fn_t", 8),
                                TYPE(DT_FLOAT8_E8M0, "fp8_e8m0_t", 8),
                                TYPE(DT_FLOAT4_E2M1, "fp4x2_e2m1_t", 4),
                                TYPE(DT_FLOAT4_E1M2, "fp4x2_e1m2_t", 4),
                                TYPE(DT_UNDEFINED, nullptr, 0)};
#undef TYPE

const TypeFacts& facts_of(ge::DataType type) {
  return *std::ranges::find(std::begin(kTypes), std::end(kTypes) - 1, type, &TypeFacts::type);
}

struct FormatFacts {
  ge::Format format;
  const char* name;
  bool is_plain;
};

#define FORMAT(name, is_plain) {ge::FORMAT_##name, #name, is_plain}
constexpr FormatFacts kFormats[] = {
    FORMAT(NCHW, true),     FORMAT(NHWC, true),        FORMAT(ND, true),
    FORMAT(NC1HWC0, false), FORMAT(FRACTAL_Z, false),  FORMAT(HWCN, true),
    FORMAT(NDHWC, true),    FORMAT(FRACTAL_NZ, false), FORMAT(NCDHW, true),
    FORMAT(DHWCN, true),    FORMAT(NDC1HWC0, false),   FORMAT(FRACTAL_Z_3D, false),
    FORMAT(NCL, true),      FORMAT(RESERVED, true)};
#undef FORMAT

const FormatFacts& facts_of(ge::Format format) {
  return *std::ranges::find(std::begin(kFormats), std::end(kFormats) - 1, format,
                            &FormatFacts::format);
}

}  // namespace

const char* name_of(ge::DataType type) { return facts_of(type).name; }
const char* spelling_in_kernels(ge::DataType type) { return facts_of(type).spelling; }
std::uint32_t bits_of(ge::DataType type) { return facts_of(type).bits; }
const char* name_of(ge::Format format) { return facts_of(format).name; }
bool is_plain(ge::Format format) { return facts_of(format).is_plain; }

std::string simulated_soc(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  for (const char* soc : {"ascend910b", "ascend910_93", "ascend950", "ascend310p"}) {
    if (name.starts_with(soc)) {
      return soc;
    }
  }
  return name.starts_with("ascend910_95") ? "ascend950" : "";
}

std::string soc_of_chip() { return simulated_soc(chip().soc_name); }

std::string in_snake_case(std::string_view type) {
  const auto is_upper = [&](std::size_t at) { return std::isupper(type[at]) != 0; };
  std::string snake;
  for (std::size_t at = 0; at < type.size(); ++at) {
    const bool starts_word =
        at != 0 && is_upper(at) && type[at - 1] != '_' &&
        (!is_upper(at - 1) || (at + 1 < type.size() && std::islower(type[at + 1])));
    snake += starts_word ? "_" : "";
    snake += static_cast<char>(std::tolower(type[at]));
  }
  return snake;
}

}  // namespace shmsim::operators

int ge::GetSizeByDataType(DataType type) {
  const int bits = static_cast<int>(shmsim::operators::bits_of(type));
  return bits == 0 ? -1 : bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}
