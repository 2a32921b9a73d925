// Undocumented names that the vendor's headers bring along, and that its samples use.
#pragma once

#include "shmsim/ascendc/cube/mmad.h"
#include "shmsim/ascendc/scalar.h"
#include "shmsim/tensor_api/frame.h"

using __fp8e4m3 = fp8_e4m3fn_t;
using __fp4e2m1x2 = fp4x2_e2m1_t;

namespace AscendC {

// With the empty pack, a program's own template of the same name is the better match.
template <typename T, typename U, typename... None>
constexpr auto CeilDiv(T value, U unit, None...) {
  return Ceil<decltype(value / unit)>(value, unit);
}
template <typename T, typename U, typename... None>
constexpr auto CeilAlign(T value, U unit, None...) {
  return Ceil<decltype(value / unit)>(value, unit) * unit;
}

template <typename T>
constexpr int32_t AuxGetC0Size() {
  return Te::C0_ELEMENT<T>;
}

// The type as which L0 holds an element, with MX scales or without.
template <typename T, bool kScaled>
struct GetL0DataType {
  using Type = Std::conditional_t<
      kScaled && Std::is_same_v<T, fp8_e4m3fn_t>, mx_fp8_e4m3_t,
      Std::conditional_t<kScaled && Std::is_same_v<T, fp8_e5m2_t>, mx_fp8_e5m2_t, T>>;
};

}  // namespace AscendC
