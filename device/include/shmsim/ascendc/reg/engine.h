// Where types end for register operations. Registers live on the kernel's stack, and the engines
// work on them at once. Addresses are bytes from the start of UB.
#pragma once

#include "shmsim/ascendc/reg/types.h"

namespace shmsim::ascendc::reg {

using AscendC::Reg::MaskReg;
using AscendC::Reg::UnalignReg;

// A register, or a scalar if it is shorter than one, or nothing.
struct Register {
  void* data = nullptr;
  uint32_t bytes = 0;
  ElementType type{};
};

template <typename T, const AscendC::Reg::RegTrait& kTrait>
__aicore__ inline Register view(const AscendC::Reg::RegTensor<T, kTrait>& tensor) {
  return {const_cast<uint64_t*>(tensor.words), sizeof tensor.words, element_type_of<T>};
}

template <typename T>
struct Scalar {
  template <typename Value>
  __aicore__ explicit Scalar(const Value& given) : value(static_cast<T>(given)) {}

  T value;
};

template <typename T>
__aicore__ inline Register view(const Scalar<T>& scalar) {
  return {const_cast<T*>(&scalar.value), sizeof(T), element_type_of<T>};
}

struct Step {
  Formula formula;
  AscendC::Reg::MaskMergeMode merge = AscendC::Reg::MaskMergeMode::ZEROING;
  AscendC::Reg::RegLayout layout = AscendC::Reg::RegLayout::ZERO;
  AscendC::Reg::SatMode saturation = AscendC::Reg::SatMode::UNKNOWN;
  bool spreads_lowest = false;  // The first operand's lowest element stands for all of them.
};

enum class MaskLogic : uint8_t { both, either, one, chosen };

// ---- Lane by lane. A null mask has every lane active. ----

__aicore__ void compute(const Step& step, const MaskReg* mask, Register result, Register first,
                        Register second = {});
__aicore__ void compare(AscendC::CMPMODE mode, const MaskReg& mask, MaskReg& result, Register first,
                        Register second);
__aicore__ void select(const MaskReg& choices, Register result, Register first, Register second);
__aicore__ void add_with_carry(bool subtracts, const MaskReg& mask, const MaskReg* carry_in,
                               MaskReg& carry_out, Register result, Register first,
                               Register second);

// ---- Across lanes ----

__aicore__ void reduce(const Reduction& reduction, const MaskReg& mask, Register result,
                       Register source);
__aicore__ void count_values(bool upper_half, bool cumulative, const MaskReg& mask, Register counts,
                             Register source);
__aicore__ void count_lanes_before(const MaskReg& mask, Register result);
__aicore__ void number_lanes(bool descending, Register result, Register lowest);
__aicore__ void interleave(bool undo, Register low, Register high, Register first, Register second);
// Between elements and those of half the width in one half of a register.
__aicore__ void repack(bool upper_half, Register result, Register source);
__aicore__ void squeeze(bool noted, const MaskReg& mask, Register result, Register source);
__aicore__ void permute(Register result, Register source, Register indices);

// ---- Masks. `lanes` is the number of elements that a mask is made for. ----

__aicore__ void make_mask(MaskReg& result, uint32_t lanes, AscendC::Reg::MaskPattern pattern);
__aicore__ void make_leading_mask(MaskReg& result, uint32_t lanes, uint32_t active);
// `chosen` takes the second's bits where the mask has none; the others have 0 there.
__aicore__ void combine_masks(MaskLogic logic, MaskReg& result, const MaskReg& first,
                              const MaskReg& second, const MaskReg& mask);
// From a bit for each lane; null stands for the mask that SetVectorMask set.
__aicore__ void spread_mask(MaskReg& result, uint32_t lanes, const uint64_t* bits);
__aicore__ void interleave_masks(bool undo, uint32_t lanes, MaskReg& low, MaskReg& high,
                                 const MaskReg& first, const MaskReg& second);
__aicore__ void repack_mask(bool unpacks, bool upper_half, MaskReg& result, const MaskReg& source);

// ---- UB ----

__aicore__ void load(AscendC::Reg::LoadDist how, uint64_t address, Register result,
                     Register odd = {});
__aicore__ void store(AscendC::Reg::StoreDist how, uint64_t address, const MaskReg& mask,
                      Register source, Register odd = {});
__aicore__ void load_blocks(uint64_t address, uint32_t stride, const MaskReg& mask,
                            Register result);
__aicore__ void store_blocks(uint64_t address, uint32_t stride, const MaskReg& mask,
                             Register source);
__aicore__ void load_mask(AscendC::Reg::MaskDist how, uint64_t address, MaskReg& result);
__aicore__ void store_mask(AscendC::Reg::MaskDist how, uint64_t address, const MaskReg& source);
__aicore__ void gather(uint64_t table, uint32_t entry_bytes, const MaskReg& mask, Register result,
                       Register indices);
__aicore__ void gather_blocks(uint64_t table, const MaskReg& mask, Register result,
                              Register offsets);
__aicore__ void scatter(uint64_t table, const MaskReg& mask, Register source, Register indices);

__aicore__ void load_unaligned(uint64_t address, const UnalignReg& buffer, Register result);
__aicore__ void store_unaligned(uint64_t address, UnalignReg& buffer, Register source,
                                uint64_t bytes);
__aicore__ void store_unaligned_mask(uint64_t address, UnalignReg& buffer, const MaskReg& source,
                                     uint32_t lanes);
// Stores what the last Squeeze kept, after what earlier ones did.
__aicore__ void store_squeezed(uint64_t address, UnalignReg& buffer, Register source,
                               bool advances);
__aicore__ void finish_unaligned(UnalignReg& buffer);
// Later stores wait for the stores so far, and later loads may too.
__aicore__ void complete_stores(bool for_loads);

}  // namespace shmsim::ascendc::reg

// The compiler calls it before each of the user's loops in a vector function.
extern "C" void shmsim_start_simd_loop(void);

namespace AscendC::Reg {
namespace untyped = shmsim::ascendc::reg;
}
