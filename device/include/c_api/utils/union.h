// Parameters that are fields of one word, each with the word that it starts as.
#pragma once

#include <stdint.h>

#define SHMSIM_CONFIG(Name, WORD, word, DEFAULT, ...) \
  constexpr uint64_t WORD = word;                     \
  union Name {                                        \
    uint64_t config = WORD;                           \
    __extension__ struct {                            \
      __VA_ARGS__;                                    \
    };                                                \
  };                                                  \
  constexpr Name DEFAULT{};

// clang-format off
SHMSIM_CONFIG(asc_fill_value_config, ASC_FILL_VALUE_DEFAULT_VALUE, 0, ASC_FILL_VALUE_DEFAULT_CFG,
              uint64_t repeat : 15, reserved1 : 1, blk_num : 15, reserved2 : 1, dst_gap : 15,
                  reserved3 : 17)
SHMSIM_CONFIG(asc_store_atomic_config, ASC_STORE_ATOMIC_DEFAULT_VALUE, 0,
              ASC_STORE_ATOMIC_DEFAULT_CFG,
              uint64_t atomic_type : 3, atomic_op : 2, reserved1 : 59)
SHMSIM_CONFIG(asc_set_l0c_copy_params_config, ASC_DEFAULT_SET_L0C_COPY_PARAMS_CONFIG_VALUE, 0,
              ASC_DEFAULT_SET_L0C_COPY_PARAMS_CFG,
              uint64_t nd_num : 16, src_nd_stride : 16, dst_nd_stride : 16)
SHMSIM_CONFIG(asc_load3d_v2_config, ASC_DEFAULT_LOAD3D_V2_CONFIG_VALUE, 1 << 16,
              ASC_DEFAULT_LOAD3D_V2_CONFIG,
              uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1, reserved2 : 39)
SHMSIM_CONFIG(asc_ndim_pad_count_config, ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE, 0,
              ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG,
              uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count,
                  loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count)
SHMSIM_CONFIG(asc_l13d_fmatrix_config, ASC_DEFAULT_L13D_FMATRIX_CONFIG_VALUE, 0,
              ASC_DEFAULT_L13D_FMATRIX_CONFIG,
              uint16_t l1_height, l1_width;
              uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size)
// clang-format on
#undef SHMSIM_CONFIG
