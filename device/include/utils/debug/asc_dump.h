// Printing the contents of memory from a kernel.
#pragma once

#include "utils/debug/asc_printf.h"

namespace shmsim::ascendc {

// With no dimensions, the elements are printed as one list.
__aicore__ void dump_elements(Operand from, ElementType type, uint32_t tag, uint32_t count,
                              const uint32_t* shape, uint32_t dimensions);

template <typename T>
__aicore__ inline void dump(Operand from, uint32_t tag, uint32_t count,
                            const uint32_t* shape = nullptr, uint32_t dimensions = 0) {
  if constexpr (kPrints) {
    dump_elements(from, element_type_of<T>, tag, count, shape, dimensions);
  }
}

}  // namespace shmsim::ascendc

#define SHMSIM_DUMP(name, space, position)                                                        \
  template <typename T>                                                                           \
  __aicore__ inline void name(space T* from, uint32_t tag, uint32_t count) {                      \
    shmsim::ascendc::dump<T>(                                                                     \
        {reinterpret_cast<uintptr_t>(from), 0, AscendC::TPosition::position, false}, tag, count); \
  }
SHMSIM_DUMP(asc_dump_gm, __gm__, GM)
SHMSIM_DUMP(asc_dump_ubuf, __ubuf__, VECCALC)
SHMSIM_DUMP(asc_dump_l1buf, __cbuf__, A1)
SHMSIM_DUMP(asc_dump_cbuf, __cc__, CO1)
#undef SHMSIM_DUMP
