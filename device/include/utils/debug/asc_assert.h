// assert in kernels, with an optional message in the style of printf.
#pragma once

#include <assert.h>

#include "utils/debug/asc_printf.h"

namespace shmsim::ascendc {

[[noreturn]] __aicore__ void trap();
[[noreturn]] __aicore__ void fail_assertion(const char* condition, const char* file, uint32_t line,
                                            const char* function, const Message& message);

}  // namespace shmsim::ascendc

#ifdef SHMSIM_KERNEL_LANGUAGE

__aicore__ inline void __trap() { shmsim::ascendc::trap(); }

// What the C library's macro calls, should a later <cassert> bring that back.
template <typename... Arguments>
[[noreturn]] __aicore__ inline void __assert_fail(const char* condition, const char* file,
                                                  unsigned line, const char* function,
                                                  const char* format = "", Arguments... arguments) {
  using namespace shmsim::ascendc;
  const PrintArgument list[] = {print_argument(arguments)..., {}};
  fail_assertion(condition, file, line, function, {format, list, sizeof...(arguments)});
}

#undef assert
#if defined(NDEBUG)
#define assert(...) static_cast<void>(0)
#else
#define assert(condition, ...)  \
  (static_cast<bool>(condition) \
       ? static_cast<void>(0)   \
       : __assert_fail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__, ##__VA_ARGS__))
#endif
#define ascendc_assert(...) assert(__VA_ARGS__)

#endif

// The vendor's checks for its CPU mode, which a card leaves out too.
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)
#ifndef ASSERT
#define ASSERT(...)
#endif
