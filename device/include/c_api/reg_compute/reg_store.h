// From registers into UB. The offset of a mask counts bytes, and any other counts elements.
#pragma once

#include "shmsim/c_api/registers.h"

namespace shmsim::ascendc::c_api::calls {

#define SHMSIM_HOW(FIRST, bytes) for_width<T>(AscendC::Reg::StoreDist::DIST_##FIRST, bytes)

// ---- Aligned ----

#define SHMSIM_STORE_AS(name, stepping, call, how)                                                 \
  SHMSIM_C_CALL void name(__ubuf__ Stored<T>* dst, const RegTensor<T>& src, Offset offset,         \
                          const MaskReg& mask) {                                                   \
    SHMSIM_REQUIRE(c_api::call, T);                                                                \
    reg::store(how, address_of(dst, offset), mask, view(src));                                     \
  }                                                                                                \
  SHMSIM_C_CALL void name(__ubuf__ Stored<T>* dst, const RegTensor<T>& src, const MaskReg& mask) { \
    name(dst, src, 0, mask);                                                                       \
  }                                                                                                \
  SHMSIM_C_CALL void stepping(__ubuf__ Stored<T>*& dst, const RegTensor<T>& src, int32_t step,     \
                              const MaskReg& mask) {                                               \
    name(dst, src, 0, mask);                                                                       \
    advance(dst, step);                                                                            \
  }
#define SHMSIM_STORE(name, ...) SHMSIM_STORE_AS(name, name##_postupdate, __VA_ARGS__)
SHMSIM_STORE(asc_storealign, LanesUpTo32Bits, SHMSIM_HOW(NORM_B8, 1))
SHMSIM_STORE(asc_storealign_pack, LanesFrom16Bits, SHMSIM_HOW(PACK_B16, 2))
SHMSIM_STORE(asc_storealign_pack_quarter, LanesOf32Bits, SHMSIM_HOW(PACK4_B32, 4))
SHMSIM_STORE_AS(asc_storealign_pack_v2, asc_storealign_pack_postupdate_v2, LanesOf32Bits,
                SHMSIM_HOW(PACK4_B32, 4))
#undef SHMSIM_STORE
#undef SHMSIM_STORE_AS

SHMSIM_C_CALL void asc_storealign_1st(__ubuf__ Stored<T>* dst, const RegTensor<T>& src,
                                      Offset offset = {}) {
  SHMSIM_REQUIRE(c_api::LanesUpTo32Bits, T);
  reg::store(SHMSIM_HOW(FIRST_ELEMENT_B8, 1), address_of(dst, offset), {}, view(src));
}
SHMSIM_C_CALL void asc_storealign_1st_postupdate(__ubuf__ Stored<T>*& dst, const RegTensor<T>& src,
                                                 int32_t step) {
  asc_storealign_1st(dst, src);
  advance(dst, step);
}
SHMSIM_C_CALL void asc_storealign_intlv(__ubuf__ Stored<T>* dst, const RegTensor<T>& even,
                                        const RegTensor<T>& odd, Offset offset = {}) {
  SHMSIM_REQUIRE(c_api::LanesUpTo32Bits, T);
  reg::store(SHMSIM_HOW(INTLV_B8, 1), address_of(dst, offset), {}, view(even), view(odd));
}
#undef SHMSIM_HOW

SHMSIM_C_CALL void asc_storealign(__ubuf__ T* dst, const RegTensor<T>& src, uint16_t block_stride,
                                  uint16_t blocks, const MaskReg& mask) {
  SHMSIM_REQUIRE(c_api::LanesOfBits, T);
  reg::store_blocks(address_of(dst, blocks, AscendC::ONE_BLK_SIZE), block_stride, mask, view(src));
}
SHMSIM_C_CALL void asc_storealign_postupdate(__ubuf__ T*& dst, const RegTensor<T>& src,
                                             uint16_t block_stride, uint16_t blocks,
                                             const MaskReg& mask) {
  asc_storealign(dst, src, block_stride, 0, mask);
  advance(dst, blocks, AscendC::ONE_BLK_SIZE);
}

#define SHMSIM_STORE_MASK(name, HOW)                                                         \
  SHMSIM_C_CALL void name(__ubuf__ T* dst, const MaskReg& src, Offset offset = {}) {         \
    reg::store_mask(AscendC::Reg::MaskDist::HOW, address_of(dst, offset, 1), src);           \
  }                                                                                          \
  SHMSIM_C_CALL void name##_postupdate(__ubuf__ T*& dst, const MaskReg& src, int32_t step) { \
    reg::store_mask(AscendC::Reg::MaskDist::HOW, advance(dst, step, 1), src);                \
  }
SHMSIM_STORE_MASK(asc_storealign, DIST_NORM)
SHMSIM_STORE_MASK(asc_storealign_pack, DIST_PACK)
#undef SHMSIM_STORE_MASK

// ---- Unaligned ----

SHMSIM_C_CALL void asc_storeunalign(__ubuf__ Stored<T>* dst, UnalignReg& buffer,
                                    const RegTensor<T>& src, uint32_t count) {
  reg::store_unaligned(address_of(dst), buffer, view(src), count * sizeof(T));
}
SHMSIM_C_CALL void asc_storeunalign_postupdate(__ubuf__ Stored<T>*& dst, UnalignReg& buffer,
                                               const RegTensor<T>& src, uint32_t count) {
  reg::store_unaligned(advance(dst, count), buffer, view(src), count * sizeof(T));
}
SHMSIM_C_CALL void asc_storeunalign_postupdate(__ubuf__ Stored<T>* dst, UnalignReg& buffer,
                                               const RegTensor<T>& src, AddrReg& offset) {
  reg::store_unaligned(address_of(dst, offset), buffer, view(src), sizeof src);
  offset.bytes += sizeof src;
}
// What asc_squeeze_with_status has kept.
SHMSIM_C_CALL void asc_storeunalign_postupdate(__ubuf__ Stored<T>* dst, UnalignReg& buffer,
                                               const RegTensor<T>& src) {
  reg::store_squeezed(address_of(dst), buffer, view(src), true);
}
// A bit for each element of the pointer's type.
SHMSIM_C_CALL void asc_storeunalign_postupdate(__ubuf__ T*& dst, UnalignReg& buffer,
                                               const MaskReg& src) {
  reg::store_unaligned_mask(advance(dst, reg::kLanes<T> / 8, 1), buffer, src, reg::kLanes<T>);
}

// The buffer knows where its bytes belong.
SHMSIM_C_CALL void asc_storeunalign_post(__ubuf__ T* /*dst*/, UnalignReg& buffer, Offset = {}) {
  reg::finish_unaligned(buffer);
}
SHMSIM_C_CALL void asc_storeunalign_post_postupdate(__ubuf__ T*& dst, UnalignReg& buffer,
                                                    int32_t step) {
  reg::finish_unaligned(buffer);
  advance(dst, step);
}

SHMSIM_C_CALL void asc_store(__ubuf__ Stored<T>* dst, const RegTensor<T>& src,
                             uint32_t count = reg::kLanes<T>) {
  UnalignReg buffer;
  asc_storeunalign(dst, buffer, src, count);
  reg::finish_unaligned(buffer);
}

// ---- By index ----

template <typename T, typename Index>
__aicore__ inline void asc_scatter(__ubuf__ T* table, const RegTensor<T>& src,
                                   const RegTensor<Index>& indices, const MaskReg& mask) {
  SHMSIM_REQUIRE(c_api::Lanes, T);
  SHMSIM_REQUIRE(reg::Scatter, T, Index);
  reg::scatter(address_of(table), mask, view(src), view(indices));
}
// The deprecated order.
template <typename T, typename Index>
__aicore__ inline void asc_scatter(const RegTensor<T>& src, __ubuf__ T* table,
                                   const RegTensor<Index>& indices, const MaskReg& mask) {
  asc_scatter(table, src, indices, mask);
}

}  // namespace shmsim::ascendc::c_api::calls
