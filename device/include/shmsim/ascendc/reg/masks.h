// Making and combining mask registers.
#pragma once

#include "shmsim/ascendc/reg/engine.h"

namespace shmsim::ascendc::reg {

template <typename T, const AscendC::Reg::RegTrait& kTrait = AscendC::Reg::RegTraitNumOne>
inline constexpr uint32_t kLanes = kTrait.REG_NUM * AscendC::ONE_REPEAT_BYTE_SIZE / sizeof(T);

}  // namespace shmsim::ascendc::reg

namespace AscendC::Reg {

template <typename T, MaskPattern pattern = MaskPattern::ALL,
          const RegTrait& trait = RegTraitNumOne>
__aicore__ MaskReg CreateMask() {
  MaskReg mask;
  untyped::make_mask(mask, untyped::kLanes<T, trait>, pattern);
  return mask;
}

template <typename T, const RegTrait& trait = RegTraitNumOne>
__aicore__ MaskReg UpdateMask(uint32_t& remaining) {
  constexpr uint32_t kLanes = untyped::kLanes<T, trait>;
  const uint32_t active = remaining < kLanes ? remaining : kLanes;
  remaining -= active;
  MaskReg mask;
  untyped::make_leading_mask(mask, kLanes, active);
  return mask;
}

template <typename T>
__aicore__ MaskReg MoveMask() {
  MaskReg mask;
  untyped::spread_mask(mask, untyped::kLanes<T>, nullptr);
  return mask;
}

template <typename = DefaultType, int16_t offset, typename R>
__aicore__ void MaskGenWithRegTensor(MaskReg& dst, const R& src) {
  constexpr uint32_t kLanes = untyped::kLanes<typename R::ActualT>;
  static_assert(kLanes >= 64 && offset >= 0 && offset * kLanes < 8 * sizeof src,
                "the mask must lie within the register");
  untyped::spread_mask(dst, kLanes, src.words + offset * kLanes / 64);
}

// Each also under its older name.
#define SHMSIM_MASK_LOGIC(Name, logic)                                                \
  __aicore__ inline void Name(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, \
                              const MaskReg& mask) {                                  \
    untyped::combine_masks(untyped::MaskLogic::logic, dst, src0, src1, mask);         \
  }
#define SHMSIM_MASK_OPERATIONS(And, Or, Xor, Select, Not, Move)                        \
  SHMSIM_MASK_LOGIC(And, both)                                                         \
  SHMSIM_MASK_LOGIC(Or, either)                                                        \
  SHMSIM_MASK_LOGIC(Xor, one)                                                          \
  SHMSIM_MASK_LOGIC(Select, chosen)                                                    \
  __aicore__ inline void Not(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {  \
    Xor(dst, src, mask, mask);                                                         \
  }                                                                                    \
  __aicore__ inline void Move(MaskReg& dst, const MaskReg& src, const MaskReg& mask) { \
    And(dst, src, src, mask);                                                          \
  }                                                                                    \
  __aicore__ inline void Move(MaskReg& dst, const MaskReg& src) { dst = src; }
SHMSIM_MASK_OPERATIONS(And, Or, Xor, Select, Not, Move)
SHMSIM_MASK_OPERATIONS(MaskAnd, MaskOr, MaskXor, MaskSel, MaskNot, MaskMov)
#undef SHMSIM_MASK_OPERATIONS
#undef SHMSIM_MASK_LOGIC

#define SHMSIM_MASK_REARRANGING(Interleave, Pack, undo)                          \
  template <typename T>                                                          \
  __aicore__ void Interleave(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0,  \
                             const MaskReg& src1) {                              \
    untyped::interleave_masks(undo, untyped::kLanes<T>, dst0, dst1, src0, src1); \
  }                                                                              \
  template <HighLowPart part = HighLowPart::LOWEST>                              \
  __aicore__ void Pack(MaskReg& dst, const MaskReg& src) {                       \
    untyped::repack_mask(undo, part == HighLowPart::HIGHEST, dst, src);          \
  }
SHMSIM_MASK_REARRANGING(Interleave, Pack, false)
SHMSIM_MASK_REARRANGING(DeInterleave, UnPack, true)
SHMSIM_MASK_REARRANGING(MaskInterleave, MaskPack, false)
SHMSIM_MASK_REARRANGING(MaskDeInterleave, MaskUnPack, true)
#undef SHMSIM_MASK_REARRANGING

}  // namespace AscendC::Reg
