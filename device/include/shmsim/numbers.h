// The number types that the vendor's compiler has built in, and their names for untyped engines.
#pragma once

#include <stdint.h>

// Everything here serves host and device code. Outside CUDA mode the pragma means nothing.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma clang force_cuda_host_device begin
#endif

namespace shmsim {

enum class ElementType : uint8_t {
  int4,  // The 4-bit types are packed in pairs, the first in the low half of a byte.
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float4_e2m1,
  float4_e1m2,
  float8_e4m3,
  float8_e5m2,
  float8_e8m0,
  hifloat8,
  float16,
  bfloat16,
  float32,
  float64,
};

constexpr uint32_t bits_of(ElementType type) {
  constexpr uint8_t kBits[] = {4, 8, 8, 16, 16, 32, 32, 64, 64, 4, 4, 8, 8, 8, 8, 16, 16, 32, 64};
  return kBits[static_cast<uint8_t>(type)];
}
constexpr const char* spelling_of(ElementType type) {
  constexpr const char* kNames[] = {"int4b_t",    "int8_t",       "uint8_t",      "int16_t",
                                    "uint16_t",   "int32_t",      "uint32_t",     "int64_t",
                                    "uint64_t",   "fp4x2_e2m1_t", "fp4x2_e1m2_t", "fp8_e4m3fn_t",
                                    "fp8_e5m2_t", "fp8_e8m0_t",   "hifloat8_t",   "half",
                                    "bfloat16_t", "float",        "double"};
  return kNames[static_cast<uint8_t>(type)];
}
constexpr bool is_floating(ElementType type) { return type >= ElementType::float4_e2m1; }

// An element's bits and its value. Encoding rounds to the nearest, and overflows to infinity.
double decode_element(ElementType type, uint64_t bits);
uint64_t encode_element(ElementType type, double value);

// A number that no host compiler has. For a packed pair, the value is that of the first.
template <ElementType kType, typename Bits = uint8_t>
struct StoredNumber {
  StoredNumber() = default;
  StoredNumber(double value) : bits(static_cast<Bits>(encode_element(kType, value))) {}
  operator float() const { return static_cast<float>(decode_element(kType, bits)); }

  Bits bits;
};

}  // namespace shmsim

// Only a built-in type can be read and written through a `__ubuf__` pointer, so kernels need these
// two to be built in. Older g++, which only ever compiles host code, gets a class of equal layout;
// a function whose signature names that class does not link with one compiled as a kernel file.
#if defined(__clang__) || defined(__x86_64__) || __GNUC__ >= 13
using half = _Float16;
#else
using half = shmsim::StoredNumber<shmsim::ElementType::float16, uint16_t>;
#endif
#if defined(__clang__) ? __clang_major__ >= 17 : __GNUC__ >= 13
using bfloat16_t = __bf16;
#else
using bfloat16_t = shmsim::StoredNumber<shmsim::ElementType::bfloat16, uint16_t>;
#endif

using fp8_e4m3fn_t = shmsim::StoredNumber<shmsim::ElementType::float8_e4m3>;
using fp8_e5m2_t = shmsim::StoredNumber<shmsim::ElementType::float8_e5m2>;
using fp8_e8m0_t = shmsim::StoredNumber<shmsim::ElementType::float8_e8m0>;
using hifloat8_t = shmsim::StoredNumber<shmsim::ElementType::hifloat8>;
using fp4x2_e2m1_t = shmsim::StoredNumber<shmsim::ElementType::float4_e2m1>;
using fp4x2_e1m2_t = shmsim::StoredNumber<shmsim::ElementType::float4_e1m2>;
using int4b_t = shmsim::StoredNumber<shmsim::ElementType::int4>;
struct int4x2_t {
  uint8_t data;
};

using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace AscendC {
using ::fp4x2_e1m2_t;
using ::fp4x2_e2m1_t;
using ::fp8_e4m3fn_t;
using ::fp8_e5m2_t;
using ::fp8_e8m0_t;
using ::hifloat8_t;
using ::int4b_t;
}  // namespace AscendC

namespace shmsim {

// Has a `value` only for the types that the hardware knows.
template <typename T>
struct ElementTypeOf {};
template <typename T>
struct ElementTypeOf<const T> : ElementTypeOf<T> {};
template <typename T>
struct ElementTypeOf<volatile T> : ElementTypeOf<T> {};
template <typename T>
struct ElementTypeOf<const volatile T> : ElementTypeOf<T> {};
template <ElementType kType, typename Bits>
struct ElementTypeOf<StoredNumber<kType, Bits>> {
  static constexpr ElementType value = kType;
};

#define SHMSIM_ELEMENT_TYPE(T, name)                        \
  template <>                                               \
  struct ElementTypeOf<T> {                                 \
    static constexpr ElementType value = ElementType::name; \
  };
SHMSIM_ELEMENT_TYPE(int4x2_t, int4)
SHMSIM_ELEMENT_TYPE(bool, uint8)
SHMSIM_ELEMENT_TYPE(char, int8)
SHMSIM_ELEMENT_TYPE(signed char, int8)
SHMSIM_ELEMENT_TYPE(unsigned char, uint8)
SHMSIM_ELEMENT_TYPE(short, int16)
SHMSIM_ELEMENT_TYPE(unsigned short, uint16)
SHMSIM_ELEMENT_TYPE(int, int32)
SHMSIM_ELEMENT_TYPE(unsigned, uint32)
SHMSIM_ELEMENT_TYPE(long, int64)
SHMSIM_ELEMENT_TYPE(unsigned long, uint64)
SHMSIM_ELEMENT_TYPE(long long, int64)
SHMSIM_ELEMENT_TYPE(unsigned long long, uint64)
SHMSIM_ELEMENT_TYPE(half, float16)
SHMSIM_ELEMENT_TYPE(bfloat16_t, bfloat16)
SHMSIM_ELEMENT_TYPE(float, float32)
SHMSIM_ELEMENT_TYPE(double, float64)
#undef SHMSIM_ELEMENT_TYPE

template <typename T>
inline constexpr ElementType element_type_of = ElementTypeOf<T>::value;

}  // namespace shmsim

#ifdef __clang__
#pragma clang force_cuda_host_device end
#pragma clang diagnostic pop
#endif
