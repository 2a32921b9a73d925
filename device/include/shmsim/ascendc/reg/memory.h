// Loads and stores between UB and registers. Each family also exists under its older name.
#pragma once

#include "shmsim/ascendc/reg/masks.h"

namespace shmsim::ascendc::reg {

template <typename T>
__aicore__ inline uint64_t at(__ubuf__ T* pointer, AscendC::Reg::AddrReg offset = {}) {
  return reinterpret_cast<uint64_t>(pointer) + offset.bytes;
}

// The address for an access with a stride, which either follows the access or belongs to it.
template <AscendC::Reg::PostLiteral kMode, typename T>
__aicore__ inline uint64_t step(__ubuf__ T*& pointer, int64_t bytes) {
  const uint64_t address = at(pointer);
  if constexpr (kMode == AscendC::Reg::PostLiteral::POST_MODE_UPDATE) {
    pointer = reinterpret_cast<__ubuf__ T*>(address + bytes);
    return address;
  } else {
    return address + bytes;
  }
}

}  // namespace shmsim::ascendc::reg

namespace AscendC::Reg {

template <typename T>
__aicore__ AddrReg CreateAddrReg() {
  return {};
}

template <typename T, typename... Inner>
__aicore__ AddrReg CreateAddrReg(uint16_t index, uint32_t stride, Inner... inner) {
  return {static_cast<uint32_t>(index * stride * sizeof(T)) + CreateAddrReg<T>(inner...).bytes};
}

template <MemType before, MemType after>
__aicore__ void LocalMemBar() {
  constexpr bool for_loads = after == MemType::VEC_LOAD || after == MemType::VEC_ALL;
  if constexpr ((before == MemType::VEC_STORE || before == MemType::VEC_ALL) &&
                (for_loads || after == MemType::VEC_STORE)) {
    untyped::complete_stores(for_loads);
  }
}

#define SHMSIM_REG typename E, const RegTrait& trait
#define SHMSIM_TARGET RegTensor<E, trait>&
#define SHMSIM_SOURCE const RegTensor<E, trait>&
#define SHMSIM_STEPPED(pointer, elements) \
  untyped::step<post>(pointer, int64_t{elements} * sizeof(T))
#define SHMSIM_UPDATING PostLiteral post = PostLiteral::POST_MODE_UPDATE

#define SHMSIM_ALIGNED_LOADS(Name)                                                                 \
  template <typename T, LoadDist dist = LoadDist::DIST_NORM, SHMSIM_REG>                           \
  __aicore__ void Name(SHMSIM_TARGET dst, __ubuf__ T* src, AddrReg offset = {}) {                  \
    untyped::load(dist, untyped::at(src, offset), untyped::view(dst));                             \
  }                                                                                                \
  template <typename T, PostLiteral post, LoadDist dist = LoadDist::DIST_NORM, SHMSIM_REG>         \
  __aicore__ void Name(SHMSIM_TARGET dst, __ubuf__ T*& src, int32_t stride) {                      \
    untyped::load(dist, SHMSIM_STEPPED(src, stride), untyped::view(dst));                          \
  }                                                                                                \
  template <typename T, LoadDist dist, SHMSIM_REG>                                                 \
  __aicore__ void Name(SHMSIM_TARGET even, SHMSIM_TARGET odd, __ubuf__ T* src,                     \
                       AddrReg offset = {}) {                                                      \
    untyped::load(dist, untyped::at(src, offset), untyped::view(even), untyped::view(odd));        \
  }                                                                                                \
  template <typename T, PostLiteral post, LoadDist dist, SHMSIM_REG>                               \
  __aicore__ void Name(SHMSIM_TARGET even, SHMSIM_TARGET odd, __ubuf__ T*& src, int32_t stride) {  \
    untyped::load(dist, SHMSIM_STEPPED(src, stride), untyped::view(even), untyped::view(odd));     \
  }                                                                                                \
  template <typename T, DataCopyMode, SHMSIM_REG>                                                  \
  __aicore__ void Name(SHMSIM_TARGET dst, __ubuf__ T* src, uint32_t blockStride,                   \
                       const MaskReg& mask) {                                                      \
    untyped::load_blocks(untyped::at(src), blockStride, mask, untyped::view(dst));                 \
  }                                                                                                \
  template <typename T, DataCopyMode, PostLiteral post, SHMSIM_REG>                                \
  __aicore__ void Name(SHMSIM_TARGET dst, __ubuf__ T*& src, uint32_t blockStride,                  \
                       int32_t repeatStride, const MaskReg& mask) {                                \
    untyped::load_blocks(untyped::step<post>(src, repeatStride * ONE_BLK_SIZE), blockStride, mask, \
                         untyped::view(dst));                                                      \
  }                                                                                                \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                       \
  __aicore__ void Name(MaskReg& dst, __ubuf__ T* src, AddrReg offset = {}) {                       \
    untyped::load_mask(dist, untyped::at(src, offset), dst);                                       \
  }                                                                                                \
  template <typename T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>                     \
  __aicore__ void Name(MaskReg& dst, __ubuf__ T*& src, int32_t bytes) {                            \
    untyped::load_mask(dist, untyped::step<post>(src, bytes), dst);                                \
  }

#define SHMSIM_ALIGNED_STORES(Name)                                                                \
  template <typename T, StoreDist dist = StoreDist::DIST_NORM, SHMSIM_REG>                         \
  __aicore__ void Name(__ubuf__ T* dst, SHMSIM_SOURCE src, const MaskReg& mask) {                  \
    untyped::store(dist, untyped::at(dst), mask, untyped::view(src));                              \
  }                                                                                                \
  template <typename T, StoreDist dist = StoreDist::DIST_NORM, SHMSIM_REG>                         \
  __aicore__ void Name(__ubuf__ T* dst, SHMSIM_SOURCE src, AddrReg offset, const MaskReg& mask) {  \
    untyped::store(dist, untyped::at(dst, offset), mask, untyped::view(src));                      \
  }                                                                                                \
  template <typename T, PostLiteral post, StoreDist dist = StoreDist::DIST_NORM, SHMSIM_REG>       \
  __aicore__ void Name(__ubuf__ T*& dst, SHMSIM_SOURCE src, int32_t stride, const MaskReg& mask) { \
    untyped::store(dist, SHMSIM_STEPPED(dst, stride), mask, untyped::view(src));                   \
  }                                                                                                \
  template <typename T, StoreDist dist, SHMSIM_REG>                                                \
  __aicore__ void Name(__ubuf__ T* dst, SHMSIM_SOURCE even, SHMSIM_SOURCE odd,                     \
                       const MaskReg& mask) {                                                      \
    untyped::store(dist, untyped::at(dst), mask, untyped::view(even), untyped::view(odd));         \
  }                                                                                                \
  template <typename T, StoreDist dist, SHMSIM_REG>                                                \
  __aicore__ void Name(__ubuf__ T* dst, SHMSIM_SOURCE even, SHMSIM_SOURCE odd, AddrReg offset,     \
                       const MaskReg& mask) {                                                      \
    untyped::store(dist, untyped::at(dst, offset), mask, untyped::view(even), untyped::view(odd)); \
  }                                                                                                \
  template <typename T, DataCopyMode, SHMSIM_REG>                                                  \
  __aicore__ void Name(__ubuf__ T* dst, SHMSIM_SOURCE src, uint32_t blockStride,                   \
                       const MaskReg& mask) {                                                      \
    untyped::store_blocks(untyped::at(dst), blockStride, mask, untyped::view(src));                \
  }                                                                                                \
  template <typename T, DataCopyMode, PostLiteral post, SHMSIM_REG>                                \
  __aicore__ void Name(__ubuf__ T*& dst, SHMSIM_SOURCE src, uint32_t blockStride,                  \
                       int32_t repeatStride, const MaskReg& mask) {                                \
    untyped::store_blocks(untyped::step<post>(dst, repeatStride * ONE_BLK_SIZE), blockStride,      \
                          mask, untyped::view(src));                                               \
  }                                                                                                \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                       \
  __aicore__ void Name(__ubuf__ T* dst, const MaskReg& src, AddrReg offset = {}) {                 \
    untyped::store_mask(dist, untyped::at(dst, offset), src);                                      \
  }                                                                                                \
  template <typename T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>                     \
  __aicore__ void Name(__ubuf__ T*& dst, const MaskReg& src, int32_t bytes) {                      \
    untyped::store_mask(dist, untyped::step<post>(dst, bytes), src);                               \
  }

#define SHMSIM_UNALIGNED_LOADS(Name)                                                               \
  template <typename T>                                                                            \
  __aicore__ void Name##Pre(UnalignReg& buffer, __ubuf__ T*, AddrReg = {}) {                       \
    buffer.held = ONE_BLK_SIZE;                                                                    \
  }                                                                                                \
  template <typename T, SHMSIM_REG>                                                                \
  __aicore__ void Name(SHMSIM_TARGET dst, UnalignReg& buffer, __ubuf__ T* src,                     \
                       AddrReg offset = {}, uint32_t /*unused*/ = 0) {                             \
    untyped::load_unaligned(untyped::at(src, offset), buffer, untyped::view(dst));                 \
  }                                                                                                \
  template <typename T, SHMSIM_UPDATING, SHMSIM_REG>                                               \
  __aicore__ void Name(SHMSIM_TARGET dst, UnalignReg& buffer, __ubuf__ T*& src, uint32_t stride) { \
    untyped::load_unaligned(SHMSIM_STEPPED(src, stride), buffer, untyped::view(dst));              \
  }

#define SHMSIM_UNALIGNED_STORES(Name)                                                             \
  template <typename T, SHMSIM_UPDATING, SHMSIM_REG>                                              \
  __aicore__ void Name(__ubuf__ T*& dst, SHMSIM_SOURCE src, UnalignReg& buffer, uint32_t count) { \
    untyped::store_unaligned(untyped::at(dst), buffer, untyped::view(src), count * sizeof(T));    \
    SHMSIM_STEPPED(dst, count);                                                                   \
  }                                                                                               \
  template <typename T, SHMSIM_UPDATING, SHMSIM_REG>                                              \
  __aicore__ void Name(__ubuf__ T* dst, SHMSIM_SOURCE src, UnalignReg& buffer, AddrReg& offset) { \
    untyped::store_unaligned(untyped::at(dst, offset), buffer, untyped::view(src), sizeof src);   \
    offset.bytes += sizeof src;                                                                   \
  }                                                                                               \
  template <typename T, SHMSIM_UPDATING, SHMSIM_REG>                                              \
  __aicore__ void Name(__ubuf__ T* dst, SHMSIM_SOURCE src, UnalignReg& buffer) {                  \
    untyped::store_squeezed(untyped::at(dst), buffer, untyped::view(src),                         \
                            post == PostLiteral::POST_MODE_UPDATE);                               \
  }                                                                                               \
  template <typename T>                                                                           \
  __aicore__ void Name(__ubuf__ T*& dst, const MaskReg& src, UnalignReg& buffer) {                \
    constexpr uint32_t kLanes = untyped::kLanes<T>;                                               \
    untyped::store_unaligned_mask(untyped::step<PostLiteral::POST_MODE_UPDATE>(dst, kLanes / 8),  \
                                  buffer, src, kLanes);                                           \
  }                                                                                               \
  template <typename T, SHMSIM_UPDATING>                                                          \
  __aicore__ void Name##Post(__ubuf__ T*& dst, UnalignReg& buffer, int32_t stride) {              \
    untyped::finish_unaligned(buffer);                                                            \
    SHMSIM_STEPPED(dst, stride);                                                                  \
  }                                                                                               \
  template <typename T>                                                                           \
  __aicore__ void Name##Post(__ubuf__ T*, UnalignReg& buffer, AddrReg = {}) {                     \
    untyped::finish_unaligned(buffer);                                                            \
  }

#define SHMSIM_INDEXED(GatherName, ScatterName)                                                   \
  template <typename = DefaultType, typename T, typename = DefaultType, typename R,               \
            typename Indices>                                                                     \
  __aicore__ void GatherName(R& dst, __ubuf__ T* table, const Indices& indices,                   \
                             const MaskReg& mask) {                                               \
    SHMSIM_REQUIRE(reg::Gather, T, typename Indices::ActualT);                                    \
    untyped::gather(untyped::at(table), sizeof(T), mask, untyped::view(dst),                      \
                    untyped::view(indices));                                                      \
  }                                                                                               \
  template <typename T, typename R, typename Offsets>                                             \
  __aicore__ void GatherName##B(R& dst, __ubuf__ T* table, const Offsets& offsets,                \
                                const MaskReg& mask) {                                            \
    untyped::gather_blocks(untyped::at(table), mask, untyped::view(dst), untyped::view(offsets)); \
  }                                                                                               \
  template <typename T, typename = DefaultType, typename R, typename Indices>                     \
  __aicore__ void ScatterName(__ubuf__ T* table, const R& src, const Indices& indices,            \
                              const MaskReg& mask) {                                              \
    SHMSIM_REQUIRE(reg::Scatter, T, typename Indices::ActualT);                                   \
    untyped::scatter(untyped::at(table), mask, untyped::view(src), untyped::view(indices));       \
  }

SHMSIM_ALIGNED_LOADS(LoadAlign)
SHMSIM_ALIGNED_LOADS(DataCopy)
SHMSIM_ALIGNED_STORES(StoreAlign)
SHMSIM_ALIGNED_STORES(DataCopy)
SHMSIM_UNALIGNED_LOADS(LoadUnAlign)
SHMSIM_UNALIGNED_LOADS(DataCopyUnAlign)
SHMSIM_UNALIGNED_STORES(StoreUnAlign)
SHMSIM_UNALIGNED_STORES(DataCopyUnAlign)
SHMSIM_INDEXED(Gather, Scatter)
SHMSIM_INDEXED(DataCopyGather, DataCopyScatter)

template <typename T, SHMSIM_REG>
__aicore__ void Load(SHMSIM_TARGET dst, __ubuf__ T* src) {
  UnalignReg buffer;
  LoadUnAlignPre(buffer, src);
  LoadUnAlign(dst, buffer, src);
}

template <typename T, SHMSIM_REG>
__aicore__ void Store(__ubuf__ T* dst, SHMSIM_SOURCE src,
                      uint32_t count = untyped::kLanes<T, trait>) {
  UnalignReg buffer;
  StoreUnAlign(dst, src, buffer, count);
  StoreUnAlignPost(dst, buffer, 0);
}

#undef SHMSIM_INDEXED
#undef SHMSIM_UNALIGNED_STORES
#undef SHMSIM_UNALIGNED_LOADS
#undef SHMSIM_ALIGNED_STORES
#undef SHMSIM_ALIGNED_LOADS
#undef SHMSIM_UPDATING
#undef SHMSIM_STEPPED
#undef SHMSIM_SOURCE
#undef SHMSIM_TARGET
#undef SHMSIM_REG

}  // namespace AscendC::Reg
