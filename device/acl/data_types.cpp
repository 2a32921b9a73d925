// The sizes of ACL's data types, and its half-precision numbers.
#include "acl/acl.h"
#include "shmsim/numbers.h"

namespace shmsim::acl {

extern "C" {

float aclFloat16ToFloat(aclFloat16 value) {
  return static_cast<float>(decode_element(ElementType::float16, value));
}

aclFloat16 aclFloatToFloat16(float value) {
  return static_cast<aclFloat16>(encode_element(ElementType::float16, value));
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
