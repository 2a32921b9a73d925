// The sizes of ACL's data types, and its half-precision numbers.
#include <algorithm>
#include <cmath>

#include "acl/acl.h"
#include "shmsim/numbers.h"

namespace shmsim::acl {

extern "C" {

// Neither knows infinity or NaN: the greatest exponent is read like any other, and never written.
float aclFloat16ToFloat(aclFloat16 value) {
  constexpr aclFloat16 kExponent = 0x7C00;
  constexpr aclFloat16 kExponentOne = 0x0400;
  if ((value & kExponent) == kExponent) {
    return 2 * aclFloat16ToFloat(static_cast<aclFloat16>(value - kExponentOne));
  }
  return static_cast<float>(decode_element(ElementType::float16, value));
}

aclFloat16 aclFloatToFloat16(float value) {
  constexpr float kLargest = 65504;
  const float finite = std::isnan(value) ? kLargest : std::clamp(value, -kLargest, kLargest);
  return static_cast<aclFloat16>(encode_element(ElementType::float16, finite));
}

size_t aclDataTypeSize(aclDataType type) {
  switch (type) {
    case ACL_BOOL:
    case ACL_INT8:
    case ACL_UINT8:
    case ACL_HIFLOAT8:
    case ACL_FLOAT8_E5M2:
    case ACL_FLOAT8_E4M3FN:
    case ACL_FLOAT8_E8M0:
      return 1;
    case ACL_INT16:
    case ACL_UINT16:
    case ACL_FLOAT16:
    case ACL_BF16:
      return 2;
    case ACL_INT32:
    case ACL_UINT32:
    case ACL_FLOAT:
    case ACL_COMPLEX32:
      return 4;
    case ACL_INT64:
    case ACL_UINT64:
    case ACL_DOUBLE:
    case ACL_COMPLEX64:
      return 8;
    case ACL_COMPLEX128:
      return 16;
    default:
      return 0;
  }
}

}  // extern "C"

}  // namespace shmsim::acl
