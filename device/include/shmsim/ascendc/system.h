// What a kernel can learn about its core and its launch.
#pragma once

#include "shmsim/abi.h"
#include "shmsim/ascendc/basics.h"
#include "shmsim/ascendc/chip_table/scalar.h"
#include "utils/debug/asc_assert.h"

namespace shmsim::ascendc {

__aicore__ uint32_t usable_ub_bytes();
__aicore__ void spend_cycles(uint32_t cycles);

constexpr uint64_t kibibytes_by_arch(uint64_t on_2002, uint64_t on_2201, uint64_t on_3510) {
  return 1024 * (kArch == 2002 ? on_2002 : kArch == 2201 ? on_2201 : kArch == 3510 ? on_3510 : 0);
}
constexpr uint64_t kReservedOn2201 = kArch == 2201 ? 256 : 0;
constexpr uint64_t kFreedKibibytes =
#ifdef __ASC_DISABLE_RESERVED_UBUF__
    2 +
#endif
#ifdef __ASC_DISABLE_VF_STACK_RESERVED__
    6 +
#endif
    0;

}  // namespace shmsim::ascendc

constexpr uint64_t ASC_UB_SIZE =
    shmsim::ascendc::kibibytes_by_arch(256, 192, 248 + shmsim::ascendc::kFreedKibibytes) -
    shmsim::ascendc::kReservedOn2201;
constexpr uint64_t ASC_L1_SIZE =
    shmsim::ascendc::kibibytes_by_arch(1024, 512, 512) - shmsim::ascendc::kReservedOn2201;
constexpr uint64_t ASC_L0A_SIZE = shmsim::ascendc::kibibytes_by_arch(64, 64, 64);
constexpr uint64_t ASC_L0B_SIZE = ASC_L0A_SIZE;
constexpr uint64_t ASC_L0C_SIZE = shmsim::ascendc::kibibytes_by_arch(256, 128, 256);
constexpr uint64_t ASC_BT_SIZE = shmsim::ascendc::kibibytes_by_arch(0, 1, 4);

__aicore__ inline int64_t get_block_idx() { return shmsim_core->block_index; }
__aicore__ inline int64_t get_block_num() { return shmsim_core->block_count; }
__aicore__ inline int64_t get_subblockid() { return shmsim_core->sub_block_index; }
__aicore__ inline int64_t get_subblockdim() { return shmsim_core->sub_block_count; }
__aicore__ inline int64_t get_sys_cnt() { return shmsim_system_cycle(); }
// The vendor's way to make a pointer into a buffer from a number.
constexpr uint64_t get_imm(uint64_t address) { return address; }

namespace AscendC {

constexpr uint32_t TOTAL_UB_SIZE = ASC_UB_SIZE;
constexpr uint32_t TOTAL_L1_SIZE = ASC_L1_SIZE;
constexpr uint32_t TOTAL_L0A_SIZE = ASC_L0A_SIZE;
constexpr uint32_t TOTAL_L0B_SIZE = ASC_L0B_SIZE;
constexpr uint32_t TOTAL_L0C_SIZE = ASC_L0C_SIZE;
constexpr uint32_t VECTOR_REG_WIDTH = 256;

__aicore__ inline int64_t GetBlockNum() { return get_block_num(); }
__aicore__ inline int64_t GetSubBlockIdx() { return get_subblockid(); }
__aicore__ inline int64_t GetSubBlockNum() { return get_subblockdim(); }
__aicore__ inline int64_t GetTaskRatio() { return get_subblockdim(); }
__aicore__ inline int64_t GetTaskRation() { return get_subblockdim(); }
__aicore__ inline int64_t GetBlockIdx() {
  return get_block_idx() * get_subblockdim() + get_subblockid();
}
__aicore__ inline int64_t GetSystemCycle() { return shmsim_system_cycle(); }

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
__aicore__ inline uint32_t GetRuntimeUBSize() {
  shmsim::chip_table::require_when_run<shmsim::chip_table::GetRuntimeUBSize>();
  return shmsim::ascendc::usable_ub_bytes();
}

__aicore__ inline int64_t GetSubBlockIdxImpl() { return GetSubBlockIdx(); }

__aicore__ inline void Trap() { shmsim::ascendc::trap(); }

template <int count = 1>
__aicore__ inline void Nop() {
  shmsim::chip_table::require_when_run<shmsim::chip_table::Nop>();
  shmsim::ascendc::spend_cycles(count < 0 ? 0 : count);
}

}  // namespace AscendC
