// The compiler's own calls that move elements about in UB, before dav-3510.
#pragma once

#include "shmsim/ascendc/intrinsics/operands.h"
#include "shmsim/ascendc/vector.h"

template <typename T>
__aicore__ void vcopy(__ubuf__ T* to, __ubuf__ T* from, uint8_t repeats, uint16_t to_block,
                      uint16_t from_block, uint16_t to_repeat, uint16_t from_repeat) {
  using shmsim::ascendc::tensor_at;
  AscendC::Copy<T, false>(tensor_at<T>(to), tensor_at<T>(from), AscendC::MASK_PLACEHOLDER, repeats,
                          {to_block, from_block, to_repeat, from_repeat});
}

// The offsets are bytes from the address `table`.
template <typename T>
__aicore__ void vgather(__ubuf__ T* to, __ubuf__ uint32_t* offsets, uint32_t table,
                        uint16_t to_repeat, uint8_t repeats) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(Gather, T);
  gather(c_api::repeated(repeats), lanes_at<T>(to, 1, to_repeat),
         lanes_at<T>(reinterpret_cast<__ubuf__ void*>(uint64_t{table})),
         lanes_at<uint32_t>(offsets), 0);
}
template <typename T>
__aicore__ void vgatherb(__ubuf__ T* to, __ubuf__ uint32_t* offsets, uint32_t table,
                         uint16_t to_repeat, uint8_t to_block, uint8_t repeats) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(Gatherb, T);
  gather_blocks(lanes_at<T>(to, to_block, to_repeat),
                lanes_at<T>(reinterpret_cast<__ubuf__ void*>(uint64_t{table})),
                lanes_at<uint32_t>(offsets), repeats);
}

template <typename T>
__aicore__ void vtranspose(__ubuf__ T* to, __ubuf__ T* from) {
  AscendC::Transpose(shmsim::ascendc::tensor_at<T>(to), shmsim::ascendc::tensor_at<T>(from));
}

__aicore__ inline void set_va_reg_sb(ub_addr8_t address_register, const uint64_t* blocks) {
  for (uint32_t index = 0; index < 8; ++index) {
    shmsim::ascendc::c_api::set_block_address(address_register, index, blocks[index]);
  }
}
#define SHMSIM_OF_BLOCKS(bits, to_upper, from_upper, ...)                                   \
  __aicore__ inline void scatter_vnchwconv_b##bits(                                         \
      ub_addr8_t to, ub_addr8_t from, uint8_t repeats, uint16_t to_stride, __VA_ARGS__) {   \
    shmsim::ascendc::c_api::transpose_set_blocks(shmsim::ElementType::uint##bits, to, from, \
                                                 {{}, to_stride, to_upper},                 \
                                                 {{}, from_stride, from_upper}, repeats);   \
  }
SHMSIM_OF_BLOCKS(8, to_upper, from_upper, uint16_t from_stride, bool to_upper, bool from_upper)
SHMSIM_OF_BLOCKS(16, false, false, uint16_t from_stride)
SHMSIM_OF_BLOCKS(32, false, false, uint16_t from_stride)
#undef SHMSIM_OF_BLOCKS

template <typename T>
__aicore__ void vbitsort(__ubuf__ T* to, __ubuf__ T* scores, __ubuf__ uint32_t* indices,
                         uint8_t repeats) {
  using shmsim::ascendc::tensor_at;
  AscendC::Sort32(tensor_at<T>(to), tensor_at<T>(scores), tensor_at<uint32_t>(indices), repeats);
}

// `lengths` has 16 bits for each list. `config` has 8 for the repeats, then one for each list that
// is there, and one that stops the merge at the first list's end.
template <typename T>
__aicore__ void vmrgsort4(__ubuf__ T* to, __ubuf__ T* const* lists, uint64_t lengths,
                          uint64_t config) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(MrgSort, T);
  Merge what{};
  what.repeats = config & 0xFF;
  what.valid = config >> 8 & 0xF;
  what.stops_early = (config >> 12 & 1) != 0;
  for (uint32_t list = 0; (what.valid >> list & 1) != 0; ++list) {
    what.lists[list] = lanes_at<T>(lists[list]);
    what.lengths[list] = lengths >> 16 * list & 0xFFFF;
  }
  merge(lanes_at<T>(to), what);
}
__aicore__ inline int64_t get_vms4_sr() {
  return shmsim::ascendc::read_outcome(shmsim::ascendc::VectorOutcome::merged);
}
