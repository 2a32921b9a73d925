// Work of one vector core on data in UB. Each time is that of a number of calls, without the start
// of their kernel.
#pragma once

#include "tools/calibrate/bench.h"

namespace calibrate {

constexpr uint32_t kLanes = 64;

// Bytes from the start of UB.
struct Operands {
  uint32_t left;
  uint32_t right;
  uint32_t result;
  uint32_t floats;
};

template <auto kWork>
__global__ __vector__ void call_often(Operands operands, uint32_t calls) {
  const auto at = [&](uint32_t start) {
    return LocalTensor<float>(TPosition::VECCALC, start, operands.floats);
  };
  for (uint32_t call = 0; call < calls; ++call) {
    kWork(at(operands.result), at(operands.left), at(operands.right), operands.floats);
  }
}

template <auto kWork>
double time_calls(const Bench& bench, Operands operands, uint32_t calls) {
  const auto time_of = [&](uint32_t count) {
    return bench.microseconds_of(
        [&] { call_often<kWork><<<1, nullptr, bench.stream>>>(operands, count); });
  };
  return time_of(calls) - time_of(0);
}

using Floats = const LocalTensor<float>&;

__aicore__ inline void add_tensors(Floats sum, Floats left, Floats right, uint32_t count) {
  Add(sum, left, right, count);
}

#ifdef CALIBRATE_DAV_3510

using Place = __ubuf__ float*;

template <auto kFunction, bool kDirectly = false>
__aicore__ inline void in_registers(Floats result, Floats left, Floats right, uint32_t count) {
  const auto at = [](Floats tensor) { return (Place)tensor.GetPhyAddr(); };
  if constexpr (kDirectly) {
    kFunction(at(result), at(left), at(right), count);
  } else {
    asc_vf_call<kFunction>(at(result), at(left), at(right), count);
  }
}

__simd_vf__ inline void add_rows(Place sum, Place left, Place right, uint32_t count) {
  const Reg::MaskReg all = Reg::CreateMask<float>();
  Reg::RegTensor<float> one;
  Reg::RegTensor<float> other;
  for (uint32_t start = 0; start < count; start += kLanes) {
    Reg::LoadAlign(one, left + start);
    Reg::LoadAlign(other, right + start);
    Reg::Add(one, one, other, all);
    Reg::StoreAlign(sum + start, one, all);
  }
}

// x / (1 + exp(b (x + a x^3))), in eight instructions that each need the one before.
__simd_vf__ inline void gelu_rows(Place result, Place source, Place /*unused*/, uint32_t count) {
  const Reg::MaskReg all = Reg::CreateMask<float>();
  Reg::RegTensor<float> x;
  Reg::RegTensor<float> term;
  for (uint32_t start = 0; start < count; start += kLanes) {
    Reg::LoadAlign(x, source + start);
    Reg::Mul(term, x, x, all);
    Reg::Muls(term, term, 0.044715F, all);
    Reg::Adds(term, term, 1.0F, all);
    Reg::Mul(term, term, x, all);
    Reg::Muls(term, term, -1.595769F, all);
    Reg::Exp(term, term, all);
    Reg::Adds(term, term, 1.0F, all);
    Reg::Div(x, x, term, all);
    Reg::StoreAlign(result + start, x, all);
  }
}

#endif

}  // namespace calibrate
