// The operators on whole tensors.
#pragma once

#include "shmsim/ascendc/vector/compare.h"

namespace shmsim::ascendc {

// `x + y` or `x < y`, until it is assigned to a tensor.
template <typename T, auto kOperation, const chip_table::Instruction& kCall>
struct TensorExpression {
  using IsTensorExpression = void;

  template <typename U>
  __aicore__ void assign_to(const AscendC::LocalTensor<U>& dst) const {
    carry_out(kOperation, dst);
  }
  __aicore__ void carry_out(ElementOp op, const AscendC::LocalTensor<T>& dst) const {
    chip_table::require<kCall, T>();
    const uint8_t flags = op == ElementOp::divide ? flags_of(AscendC::DivAlgo::INTRINSIC) : 0;
    combine_tensors({name, op, flags}, counted(dst.GetSize()), dst, first, second);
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

#define SHMSIM_TENSOR_OPERATOR(symbol, Name, operation)                                \
  template <typename T>                                                                \
  __aicore__ shmsim::ascendc::TensorExpression<T, operation, shmsim::chip_table::Name> \
  operator symbol(const LocalTensor<T>& first, const LocalTensor<T>& second) {         \
    return {"operator" #symbol, first, second};                                        \
  }
SHMSIM_TENSOR_OPERATOR(+, Add, shmsim::ascendc::ElementOp::add)
SHMSIM_TENSOR_OPERATOR(-, Sub, shmsim::ascendc::ElementOp::subtract)
SHMSIM_TENSOR_OPERATOR(*, Mul, shmsim::ascendc::ElementOp::multiply)
SHMSIM_TENSOR_OPERATOR(/, Div, shmsim::ascendc::ElementOp::divide)
SHMSIM_TENSOR_OPERATOR(&, And, shmsim::ascendc::ElementOp::bit_and)
SHMSIM_TENSOR_OPERATOR(|, Or, shmsim::ascendc::ElementOp::bit_or)
SHMSIM_TENSOR_OPERATOR(<, Compare, CMPMODE::LT)
SHMSIM_TENSOR_OPERATOR(>, Compare, CMPMODE::GT)
SHMSIM_TENSOR_OPERATOR(==, Compare, CMPMODE::EQ)
SHMSIM_TENSOR_OPERATOR(<=, Compare, CMPMODE::LE)
SHMSIM_TENSOR_OPERATOR(>=, Compare, CMPMODE::GE)
SHMSIM_TENSOR_OPERATOR(!=, Compare, CMPMODE::NE)
#undef SHMSIM_TENSOR_OPERATOR

}  // namespace AscendC
