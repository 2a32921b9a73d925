// Where types end: the compiled functions that vector functions and SIMT threads come down to.
#pragma once

#include <type_traits>

#include "shmsim/ascendc/atomic.h"

namespace shmsim::simt {

struct Closure {
  void (*call)(const void* object);
  const void* object;
};

enum class Shuffle : uint32_t { index, up, down, butterfly };

// As the names of conversions end: nearest even, nearest away, down, up, toward zero, odd, and
// the hybrid rounding of hifloat8_t.
enum class Round : uint8_t { rn, rna, rd, ru, rz, ro, rh };

enum class Special : uint8_t {
  sin_pi,
  cos_pi,
  inverse_erf,
  inverse_erfc,
  scaled_erfc,
  bessel_i0,
  bessel_i1,
};

enum class Memory : uint8_t { global, ub, local };

__aicore__ void run_simd_function(Closure body);
__aicore__ void run_threads(dim3 shape, Closure body);
__aicore__ void wait_for_block();
__aicore__ uint64_t core_cycles();
// To the same type it rounds to a whole number. Integers always saturate. For floats, `saturate`
// counts only once the kernel has cleared bit 60 of CTRL.
__aicore__ uint64_t convert_bits(ElementType to, ElementType from, uint64_t bits, Round round,
                                 bool saturate);
__aicore__ double evaluate(Special function, double x);

__aicore__ inline Memory space_of(const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (shmsim::abi::is_in_ub_window(address)) {
    return Memory::ub;
  }
  return address - shmsim_core->stack_low < shmsim_core->stack_bytes ? Memory::local
                                                                     : Memory::global;
}

template <typename T>
__aicore__ T without_qualifiers(T value);
// What a pointer points to, without its address space.
template <typename Pointer>
using Pointee = decltype(without_qualifiers(*Pointer()));

template <typename Pointer>
__aicore__ inline void* generic(Pointer pointer) {
  return (void*)pointer;  // No named cast changes an address space.
}

template <typename To, typename From>
__aicore__ inline To convert(From value, Round round, bool saturate = false) {
  return ascendc::from_bits<To>(convert_bits(element_type_of<To>, element_type_of<From>,
                                             ascendc::to_bits(value), round, saturate));
}

// A result of arithmetic, as the core's mode of floats leaves it.
template <typename T>
__aicore__ inline T in_mode(T value) {
  if constexpr (std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>) {
    constexpr uint16_t kExponent = std::is_same_v<T, half> ? 0x7C00 : 0x7F80;
    if (unlikely((__builtin_bit_cast(uint16_t, value) & kExponent) == kExponent)) {
      return convert<T>(value, Round::rn);
    }
  }
  return value;
}

}  // namespace shmsim::simt

// The compiler knows the calls that involve a whole warp by the start of their names.
extern "C" {
__aicore__ uint32_t shmsim_warp_ballot(bool vote);
__aicore__ uint64_t shmsim_warp_shuffle(shmsim::simt::Shuffle kind, uint64_t value,
                                        uint32_t operand, uint32_t width);
__aicore__ uint64_t shmsim_warp_reduce(shmsim::ascendc::AtomicKind kind, shmsim::ElementType type,
                                       uint64_t value);
}
