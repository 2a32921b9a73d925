// What a kernel can learn about its core, and the core's own registers.
#pragma once

#include "shmsim/ascendc/system.h"
#include "shmsim/c_api/calls.h"

namespace shmsim::ascendc::c_api::calls {

__aicore__ inline int64_t asc_get_block_idx() { return get_block_idx(); }
__aicore__ inline int64_t asc_get_block_num() { return get_block_num(); }
__aicore__ inline int64_t asc_get_sub_block_id() { return get_subblockid(); }
__aicore__ inline int64_t asc_get_sub_block_num() { return get_subblockdim(); }
__aicore__ inline int64_t asc_get_core_id() { return core_number(); }
__aicore__ inline int64_t asc_get_system_cycle() { return get_sys_cnt(); }
constexpr int64_t asc_get_vf_len() { return AscendC::VECTOR_REG_WIDTH; }
// Each buffer starts at address 0.
constexpr uint64_t asc_get_phy_buf_addr(uint64_t offset) { return offset; }

__aicore__ inline int64_t asc_get_ctrl() { return control_word(); }
__aicore__ inline void asc_set_ctrl(uint64_t word) { set_control_word(word); }

SHMSIM_C_CALL void asc_set_ffts_base_addr(uint64_t address) {
  SHMSIM_C_ON(2201);
  set(Setting::sync_address, address);
}
SHMSIM_C_CALL int64_t asc_get_ffts_base_addr() {
  SHMSIM_C_ON(2201);
  return get(Setting::sync_address);
}

SHMSIM_C_CALL int64_t asc_get_squeeze_status() {
  SHMSIM_C_ON(3510);
  return read_outcome(VectorOutcome::squeezed_bytes);
}
SHMSIM_C_CALL int64_t asc_get_ar_spr() { return asc_get_squeeze_status<T>(); }

// From the low end, in fields of 16 bits: the number of matrices, and then in blocks the target's
// strides between rows, between columns of blocks and between matrices.
SHMSIM_C_CALL void asc_set_gm2l1_nz_para(uint64_t word) {
  SHMSIM_C_ON(3510);
  set(Setting::nz_shape, word);
}
SHMSIM_C_CALL void asc_set_l0c2gm_channel_para(uint64_t word) {
  SHMSIM_C_ON(3510);
  set(Setting::result_row_stride, word >> 48);
}

}  // namespace shmsim::ascendc::c_api::calls
