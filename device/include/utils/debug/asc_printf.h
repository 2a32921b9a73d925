// printf in kernels. Each line is written out as soon as it is complete.
#pragma once

#include <stdio.h>

#include <type_traits>

#include "shmsim/ascendc/basics.h"

namespace shmsim::ascendc {

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
constexpr bool kPrints = false;
#else
constexpr bool kPrints = true;
#endif

// Arguments keep their type, so a `half` needs no cast and a wrong length modifier does no harm.
struct PrintArgument {
  ElementType type;
  uint64_t bits;
};

struct Message {
  const char* format;
  const PrintArgument* arguments;
  uint32_t count;
};

__aicore__ void print(const Message& message);

template <typename T>
__aicore__ inline PrintArgument print_argument(T value) {
  if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    return {ElementType::uint64, reinterpret_cast<uintptr_t>(value)};
  } else if constexpr (std::is_enum_v<T>) {
    return print_argument(static_cast<std::underlying_type_t<T>>(value));
  } else {
    PrintArgument argument = {element_type_of<T>, 0};
    __builtin_memcpy(&argument.bits, &value, sizeof(T));
    return argument;
  }
}

}  // namespace shmsim::ascendc

// In a file that is compiled for the host alone, these would take over the C library's printf.
#ifdef SHMSIM_KERNEL_LANGUAGE

template <typename... Arguments>
__aicore__ inline void printf(const __gm__ char* format, Arguments... arguments) {
  using namespace shmsim::ascendc;
  if constexpr (kPrints) {
    const PrintArgument list[] = {print_argument(arguments)..., {}};
    print({format, list, sizeof...(arguments)});
  }
}

template <typename... Arguments>
__aicore__ inline void PRINTF(const __gm__ char* format, Arguments... arguments) {
  printf(format, arguments...);
}

namespace AscendC {
using ::printf;
using ::PRINTF;
}  // namespace AscendC

#endif
