// Printing the contents of memory from a kernel.
#pragma once

#include "utils/debug/asc_printf.h"

namespace shmsim::ascendc {

// With no dimensions, the elements are printed as one list.
__aicore__ void dump_elements(Operand from, ElementType type, uint32_t tag, uint32_t count,
                              const uint32_t* shape, uint32_t dimensions);
__aicore__ void dump_register(const void* elements, ElementType type, uint32_t tag, uint32_t count);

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
#if defined(SHMSIM_KERNEL_LANGUAGE) && !defined(SHMSIM_PURE_SIMT)
SHMSIM_DUMP(asc_dump, __gm__, GM)
SHMSIM_DUMP(asc_dump, __ubuf__, VECCALC)
SHMSIM_DUMP(asc_dump, __cbuf__, A1)
SHMSIM_DUMP(asc_dump, __cc__, CO1)
SHMSIM_DUMP(asc_dump, __biasbuf__, C2)
SHMSIM_DUMP(asc_dump, __fbuf__, C2PIPE2GM)
#endif
#undef SHMSIM_DUMP

template <typename T, typename Register>
__aicore__ inline void asc_dump_reg(const Register& from, uint32_t tag, uint32_t count) {
  constexpr uint32_t kElements = 8 * sizeof(Register) / shmsim::ascendc::kElementBits<T>;
  if constexpr (shmsim::ascendc::kPrints) {
    shmsim::ascendc::dump_register(&from, shmsim::element_type_of<T>, tag,
                                   count < kElements ? count : kElements);
  }
}

template <typename T, typename Register, typename = typename Register::ActualT>
__aicore__ inline void asc_dump(const Register& from, uint32_t tag, uint32_t count) {
  asc_dump_reg<T>(from, tag, count);
}
