// Calling a vector function: a SIMD one, or a SIMT one on a number of threads.
#pragma once

#include "shmsim/simt/calls.h"

namespace shmsim::simt {

template <typename Body>
__aicore__ inline void call_body(const void* body) {
  (*static_cast<const Body*>(body))();
}

template <typename Body>
__aicore__ inline Closure closure_of(const Body& body) {
  return {call_body<Body>, &body};
}

// One argument more than the function takes is a number of threads.
template <typename Function, typename... Arguments>
inline constexpr bool kStartsWithCount = false;
template <typename... Parameters, typename... Arguments>
inline constexpr bool kStartsWithCount<void (*)(Parameters...), Arguments...> =
    sizeof...(Arguments) == sizeof...(Parameters) + 1;

}  // namespace shmsim::simt

template <auto kFunction, typename... Arguments>
__aicore__ inline void asc_vf_call(dim3 threads, Arguments... arguments) {
  shmsim::simt::run_threads(threads, shmsim::simt::closure_of([&] { kFunction(arguments...); }));
}

template <auto kFunction, typename... Arguments>
__aicore__ inline void asc_vf_call(Arguments... arguments) {
  if constexpr (shmsim::simt::kStartsWithCount<decltype(kFunction), Arguments...>) {
    [](uint32_t threads, auto... rest) {
      asc_vf_call<kFunction>(dim3(threads), rest...);
    }(arguments...);
  } else {
    shmsim::simt::run_simd_function(shmsim::simt::closure_of([&] { kFunction(arguments...); }));
  }
}

namespace AscendC {
template <auto kFunction, typename... Arguments>
__aicore__ inline void VF_CALL(Arguments... arguments) {
  asc_vf_call<kFunction>(arguments...);
}
}  // namespace AscendC
