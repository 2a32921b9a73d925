// The operators on whole tensors.
#pragma once

#include "shmsim/ascendc/vector/compare.h"

namespace shmsim::ascendc {

// `x + y` or `x < y`, until it is assigned to a tensor.
template <typename T, auto kOperation>
struct TensorExpression {
  using IsTensorExpression = void;

  template <typename U>
  __aicore__ void assign_to(const AscendC::LocalTensor<U>& dst) const {
    carry_out(kOperation, dst);
  }
  __aicore__ void carry_out(ElementOp op, const AscendC::LocalTensor<T>& dst) const {
    combine_tensors({name, op}, counted(dst.GetSize()), dst, first, second);
  }
  template <typename U>
  __aicore__ void carry_out(AscendC::CMPMODE mode, const AscendC::LocalTensor<U>& dst) const {
    AscendC::Compare(dst, first, second, mode, first.GetSize());
  }

  const char* name;
  AscendC::LocalTensor<T> first;
  AscendC::LocalTensor<T> second;
};

}  // namespace shmsim::ascendc

namespace AscendC {

#define SHMSIM_TENSOR_OPERATOR(symbol, operation)                             \
  template <typename T>                                                       \
  __aicore__ shmsim::ascendc::TensorExpression<T, operation> operator symbol( \
      const LocalTensor<T>& first, const LocalTensor<T>& second) {            \
    return {"operator" #symbol, first, second};                               \
  }
SHMSIM_TENSOR_OPERATOR(+, shmsim::ascendc::ElementOp::add)
SHMSIM_TENSOR_OPERATOR(-, shmsim::ascendc::ElementOp::subtract)
SHMSIM_TENSOR_OPERATOR(*, shmsim::ascendc::ElementOp::multiply)
SHMSIM_TENSOR_OPERATOR(/, shmsim::ascendc::ElementOp::divide)
SHMSIM_TENSOR_OPERATOR(&, shmsim::ascendc::ElementOp::bit_and)
SHMSIM_TENSOR_OPERATOR(|, shmsim::ascendc::ElementOp::bit_or)
SHMSIM_TENSOR_OPERATOR(<, CMPMODE::LT)
SHMSIM_TENSOR_OPERATOR(>, CMPMODE::GT)
SHMSIM_TENSOR_OPERATOR(==, CMPMODE::EQ)
SHMSIM_TENSOR_OPERATOR(<=, CMPMODE::LE)
SHMSIM_TENSOR_OPERATOR(>=, CMPMODE::GE)
SHMSIM_TENSOR_OPERATOR(!=, CMPMODE::NE)
#undef SHMSIM_TENSOR_OPERATOR

}  // namespace AscendC
