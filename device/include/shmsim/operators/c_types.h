// The framework's numbers for data types and formats, under names that no macro can hide.
#pragma once

// clang-format off
typedef enum {
  C_DT_FLOAT, C_DT_FLOAT16, C_DT_INT8, C_DT_INT32, C_DT_UINT8, C_DT_INT16 = 6, C_DT_UINT16,
  C_DT_UINT32, C_DT_INT64, C_DT_UINT64, C_DT_DOUBLE, C_DT_BOOL, C_DT_COMPLEX64 = 16, C_DT_BF16 = 27,
  C_DT_UNDEFINED, C_DT_INT4, C_DT_COMPLEX32 = 33, C_DT_HIFLOAT8, C_DT_FLOAT8_E5M2,
  C_DT_FLOAT8_E4M3FN, C_DT_FLOAT8_E8M0, C_DT_FLOAT4_E2M1 = 40, C_DT_FLOAT4_E1M2,
} C_DataType;

typedef enum {
  C_FORMAT_NCHW, C_FORMAT_NHWC, C_FORMAT_ND, C_FORMAT_NC1HWC0, C_FORMAT_FRACTAL_Z,
  C_FORMAT_NDHWC = 27, C_FORMAT_FRACTAL_NZ = 29, C_FORMAT_NCDHW, C_FORMAT_NCL = 47,
} C_Format;
// clang-format on
