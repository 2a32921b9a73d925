// From UB into registers. The offset of a mask counts bytes, and any other counts elements.
#pragma once

#include "shmsim/c_api/registers.h"

namespace shmsim::ascendc::c_api::calls {

#define SHMSIM_HOW(FIRST, bytes) for_width<T>(AscendC::Reg::LoadDist::DIST_##FIRST, bytes)

// ---- Aligned ----

#define SHMSIM_LOAD_AS(name, stepping, call, how)                                           \
  SHMSIM_C_CALL void name(RegTensor<T>& dst, __ubuf__ Stored<T>* src, Offset offset = {}) { \
    SHMSIM_REQUIRE(c_api::call, T);                                                         \
    reg::load(how, address_of(src, offset), view(dst));                                     \
  }                                                                                         \
  SHMSIM_C_CALL void stepping(RegTensor<T>& dst, __ubuf__ Stored<T>*& src, int32_t step) {  \
    SHMSIM_REQUIRE(c_api::call, T);                                                         \
    reg::load(how, advance(src, step), view(dst));                                          \
  }
#define SHMSIM_LOAD(name, ...) SHMSIM_LOAD_AS(name, name##_postupdate, __VA_ARGS__)
// With the deprecated name that ends in a version.
#define SHMSIM_RENAMED_LOAD(name, older, version, ...) \
  SHMSIM_LOAD(name, __VA_ARGS__)                       \
  SHMSIM_LOAD_AS(older##_##version, older##_postupdate_##version, __VA_ARGS__)

SHMSIM_LOAD(asc_loadalign, CallOf3510, SHMSIM_HOW(NORM, sizeof(T)))
SHMSIM_LOAD(asc_loadalign_brc, LanesUpTo32Bits, SHMSIM_HOW(BRC_B8, 1))
SHMSIM_LOAD(asc_loadalign_brc_elem, LanesUpTo32Bits, SHMSIM_HOW(BRC_B8, 1))
SHMSIM_LOAD(asc_loadalign_upsample, LanesUpTo16Bits, SHMSIM_HOW(US_B8, 1))
SHMSIM_LOAD(asc_loadalign_downsample, LanesUpTo16Bits, SHMSIM_HOW(DS_B8, 1))
SHMSIM_LOAD(asc_loadalign_unpack, LanesUpTo32Bits, SHMSIM_HOW(UNPACK_B8, 1))
SHMSIM_RENAMED_LOAD(asc_loadalign_unpack4, asc_loadalign_unpack, v2, LanesOf8Bits,
                    SHMSIM_HOW(UNPACK4_B8, 1))
SHMSIM_RENAMED_LOAD(asc_loadalign_brc_datablock, asc_loadalign_brc, v2, LanesUpTo32Bits,
                    SHMSIM_HOW(BLK, sizeof(T)))
SHMSIM_RENAMED_LOAD(asc_loadalign_brc_elem2datablock, asc_loadalign_brc, v3, LanesOf16Or32Bits,
                    SHMSIM_HOW(E2B_B16, 2))
#undef SHMSIM_RENAMED_LOAD
#undef SHMSIM_LOAD
#undef SHMSIM_LOAD_AS

SHMSIM_C_CALL void asc_loadalign_deintlv(RegTensor<T>& even, RegTensor<T>& odd,
                                         __ubuf__ Stored<T>* src, Offset offset = {}) {
  SHMSIM_REQUIRE(c_api::LanesUpTo32Bits, T);
  reg::load(SHMSIM_HOW(DINTLV_B8, 1), address_of(src, offset), view(even), view(odd));
}
SHMSIM_C_CALL void asc_loadalign_deintlv_postupdate(RegTensor<T>& even, RegTensor<T>& odd,
                                                    __ubuf__ Stored<T>*& src, int32_t step) {
  asc_loadalign_deintlv(even, odd, src);
  advance(src, step);
}
#undef SHMSIM_HOW

SHMSIM_C_CALL void asc_loadalign(RegTensor<T>& dst, __ubuf__ Stored<T>* src, uint16_t block_stride,
                                 uint16_t blocks, const MaskReg& mask) {
  reg::load_blocks(address_of(src, blocks, AscendC::ONE_BLK_SIZE), block_stride, mask, view(dst));
}
SHMSIM_C_CALL void asc_loadalign_postupdate(RegTensor<T>& dst, __ubuf__ Stored<T>*& src,
                                            uint16_t block_stride, uint16_t blocks,
                                            const MaskReg& mask) {
  reg::load_blocks(advance(src, blocks, AscendC::ONE_BLK_SIZE), block_stride, mask, view(dst));
}

#define SHMSIM_LOAD_MASK(name, HOW)                                                        \
  SHMSIM_C_CALL void name(MaskReg& dst, __ubuf__ T* src, Offset offset = {}) {             \
    reg::load_mask(AscendC::Reg::MaskDist::HOW, address_of(src, offset, 1), dst);          \
  }                                                                                        \
  SHMSIM_C_CALL void name##_postupdate(MaskReg& dst, __ubuf__ T*& src, int32_t step = 0) { \
    reg::load_mask(AscendC::Reg::MaskDist::HOW, advance(src, step, 1), dst);               \
  }
SHMSIM_LOAD_MASK(asc_loadalign, DIST_NORM)
SHMSIM_LOAD_MASK(asc_loadalign_upsample, DIST_US)
SHMSIM_LOAD_MASK(asc_loadalign_downsample, DIST_DS)
#undef SHMSIM_LOAD_MASK

__aicore__ inline MaskReg asc_get_mask_spr_b16() { return AscendC::Reg::MoveMask<uint16_t>(); }
__aicore__ inline MaskReg asc_get_mask_spr_b32() { return AscendC::Reg::MoveMask<uint32_t>(); }

// ---- Unaligned ----

SHMSIM_C_CALL void asc_loadunalign_pre(UnalignReg& buffer, __ubuf__ T* /*src*/, AddrReg = {}) {
  buffer.held = AscendC::ONE_BLK_SIZE;
}
SHMSIM_C_CALL void asc_loadunalign(RegTensor<T>& dst, UnalignReg& buffer, __ubuf__ Stored<T>* src) {
  reg::load_unaligned(address_of(src), buffer, view(dst));
}
SHMSIM_C_CALL void asc_loadunalign_postupdate(RegTensor<T>& dst, UnalignReg& buffer,
                                              __ubuf__ Stored<T>*& src, uint32_t step) {
  reg::load_unaligned(advance(src, step), buffer, view(dst));
}
SHMSIM_C_CALL void asc_loadunalign_postupdate(RegTensor<T>& dst, UnalignReg& buffer,
                                              __ubuf__ Stored<T>* src, AddrReg& offset,
                                              uint32_t step) {
  reg::load_unaligned(address_of(src, offset), buffer, view(dst));
  offset.bytes += step * sizeof(T);
}
SHMSIM_C_CALL void asc_load(RegTensor<T>& dst, __ubuf__ Stored<T>* src) {
  UnalignReg buffer;
  asc_loadunalign_pre(buffer, src);
  asc_loadunalign(dst, buffer, src);
}

// ---- By index ----

template <typename T, typename Entry, typename Index>
__aicore__ inline void asc_gather(RegTensor<T>& dst, __ubuf__ Entry* table,
                                  const RegTensor<Index>& indices, const MaskReg& mask) {
  SHMSIM_REQUIRE(c_api::GatherIntoLanes, Entry, T);
  SHMSIM_REQUIRE(c_api::GatherByIndices, Entry, Index);
  reg::gather(address_of(table), sizeof(Entry), mask, view(dst), view(indices));
}
template <typename T, typename Index>
__aicore__ inline void asc_gather(RegTensor<T>& dst, const RegTensor<T>& src,
                                  const RegTensor<Index>& indices) {
  SHMSIM_REQUIRE(reg::GatherFromRegister, T, Index);
  reg::permute(view(dst), view(src), view(indices));
}
SHMSIM_C_CALL void asc_gather_datablock(
    RegTensor<T>& dst, __ubuf__ Stored<T>* table, const RegTensor<uint32_t>& offsets,
    const MaskReg& mask = AscendC::Reg::CreateMask<uint32_t>()) {
  reg::gather_blocks(address_of(table), mask, view(dst), view(offsets));
}

}  // namespace shmsim::ascendc::c_api::calls
