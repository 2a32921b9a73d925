// Comparing tensors into bits, and choosing by bits.
#pragma once

#include "shmsim/ascendc/vector/arithmetic.h"

namespace AscendC {

template <typename T, typename U>
__aicore__ void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0,
                        const LocalTensor<T>& src1, CMPMODE mode, uint32_t count) {
  using namespace shmsim::ascendc;
  compare(mode, counted(count), lanes_of(dst), lanes_of(src0), lanes_of(src1));
}

template <typename T, typename U, bool isSetMask = true>
__aicore__ void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0,
                        const LocalTensor<T>& src1, CMPMODE mode,
                        shmsim::ascendc::MaskArgument mask, uint8_t repeatTime,
                        const BinaryRepeatParams& strides) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(CallWithMask, T);
  compare(mode, masked<isSetMask>(mask, repeatTime), lanes_of(dst),
          lanes_of(src0, strides.src0BlkStride, strides.src0RepStride),
          lanes_of(src1, strides.src1BlkStride, strides.src1RepStride));
}

template <typename T, bool isSetMask = true>
__aicore__ void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
                        shmsim::ascendc::MaskArgument mask, const BinaryRepeatParams& strides) {
  using namespace shmsim::ascendc;
  compare(mode, masked<isSetMask>(mask, 1), {}, lanes_of(src0, strides.src0BlkStride),
          lanes_of(src1, strides.src1BlkStride));
}

#define SHMSIM_COMPARE_WITH_SCALAR(Name)                                                           \
  template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool = true,               \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename U, typename First,        \
            typename Second>                                                                       \
  __aicore__ void Name(const LocalTensor<U>& dst, const First& src0, const Second& src1,           \
                       CMPMODE mode, uint32_t count) {                                             \
    using namespace shmsim::ascendc;                                                               \
    require_scalar_second<First, Second>();                                                        \
    compare(mode, counted(count), lanes_of(dst), side_of<0, config.scalarTensorIndex>(src0, src1), \
            side_of<1, config.scalarTensorIndex>(src0, src1));                                     \
  }                                                                                                \
  template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true,     \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename U, typename First,        \
            typename Second>                                                                       \
  __aicore__ void Name(const LocalTensor<U>& dst, const First& src0, const Second& src1,           \
                       CMPMODE mode, shmsim::ascendc::MaskArgument mask, uint8_t repeatTime,       \
                       const UnaryRepeatParams& strides) {                                         \
    using namespace shmsim::ascendc;                                                               \
    require_scalar_second<First, Second>();                                                        \
    SHMSIM_REQUIRE_WHEN_RUN(CallWithMask, typename ElementOfEither<First, Second>::Type);          \
    compare(mode, masked<isSetMask>(mask, repeatTime), lanes_of(dst),                              \
            side_of<0, config.scalarTensorIndex>(src0, src1, strides.srcBlkStride,                 \
                                                 strides.srcRepStride),                            \
            side_of<1, config.scalarTensorIndex>(src0, src1, strides.srcBlkStride,                 \
                                                 strides.srcRepStride));                           \
  }
SHMSIM_COMPARE_WITH_SCALAR(Compares)
SHMSIM_COMPARE_WITH_SCALAR(CompareScalar)
#undef SHMSIM_COMPARE_WITH_SCALAR

template <typename T>
__aicore__ void GetCmpMask(const LocalTensor<T>& dst) {
  shmsim::ascendc::get_comparison(shmsim::ascendc::lanes_of(dst));
}

template <typename T>
__aicore__ void SetCmpMask(const LocalTensor<T>& src) {
  shmsim::ascendc::set_comparison(shmsim::ascendc::lanes_of(src));
}

}  // namespace AscendC

namespace shmsim::ascendc {

template <int kSingleSide, typename T, typename U, typename First, typename Second>
__aicore__ inline void select(AscendC::SELMODE mode, const Repeats& repeats,
                              const AscendC::LocalTensor<T>& dst,
                              const AscendC::LocalTensor<U>& choices, const First& first,
                              const Second& second,
                              const AscendC::BinaryRepeatParams& strides = {}) {
  if constexpr (!kIsTensor<First>) {
    require_scalar_second<First, Second>();
  }
  Vector sides[] = {either<T>(first, strides.src0BlkStride, strides.src0RepStride),
                    either<T>(second, strides.src1BlkStride, strides.src1RepStride)};
  if (kIsTensor<First> && kIsTensor<Second> && mode == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE) {
    sides[kSingleSide].kind = Vector::Kind::first_element;
  }
  select(mode, repeats, lanes_of(dst, strides.dstBlkStride, strides.dstRepStride),
         lanes_of(choices), sides[0], sides[1]);
}

}  // namespace shmsim::ascendc

namespace AscendC {

template <typename = BinaryDefaultType, typename = BinaryDefaultType,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename U,
          typename First, typename Second>
__aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const First& src0,
                       const Second& src1, SELMODE mode, uint32_t count) {
  shmsim::ascendc::select<config.scalarTensorIndex>(mode, shmsim::ascendc::counted(count), dst,
                                                    selMask, src0, src1);
}

template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename U,
          typename First, typename Second>
__aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const First& src0,
                       const Second& src1, SELMODE mode, shmsim::ascendc::MaskArgument mask,
                       uint8_t repeatTime, const BinaryRepeatParams& strides) {
  SHMSIM_REQUIRE_WHEN_RUN(CallWithMask, T);
  shmsim::ascendc::select<config.scalarTensorIndex>(
      mode, shmsim::ascendc::masked<isSetMask>(mask, repeatTime), dst, selMask, src0, src1,
      strides);
}

// SetCmpMask has given the choices, or their address.
template <typename T, SELMODE mode>
__aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                       const LocalTensor<T>& src1, uint8_t repeatTime,
                       const BinaryRepeatParams& strides) {
  using namespace shmsim::ascendc;
  select(mode, {Repeats::Mask::current, repeatTime},
         lanes_of(dst, strides.dstBlkStride, strides.dstRepStride), {},
         lanes_of(src0, strides.src0BlkStride, strides.src0RepStride),
         lanes_of(src1, strides.src1BlkStride, strides.src1RepStride));
}

// SetCmpMask has given the scalar.
template <typename T, typename U>
__aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask,
                       const LocalTensor<T>& src0, uint8_t repeatTime,
                       const BinaryRepeatParams& strides) {
  using namespace shmsim::ascendc;
  select(SELMODE::VSEL_TENSOR_SCALAR_MODE, {Repeats::Mask::current, repeatTime},
         lanes_of(dst, strides.dstBlkStride, strides.dstRepStride), lanes_of(selMask),
         lanes_of(src0, strides.src0BlkStride, strides.src0RepStride), {});
}

}  // namespace AscendC
