// What the tables of the C API share: pointers as operands, and each chip's refusals.
#pragma once

#ifdef SHMSIM_PURE_SIMT
#error "the C API cannot be used with --enable-simt"
#endif

#include "c_api/utils_intf.h"
#include "shmsim/ascendc/chip_table/c_api.h"
#include "shmsim/ascendc/sync.h"
#include "shmsim/c_api/engine.h"

#ifndef ASC_IS_AIV
#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC
#endif

namespace shmsim::ascendc::c_api {

// The calls are in here, so that no name of a program's can hide what they are built from.
namespace calls {}

#define SHMSIM_OPERAND(name, qualifier, position)                                         \
  __aicore__ inline Operand name(const qualifier void* pointer) {                         \
    return {reinterpret_cast<uint64_t>(pointer), 0, AscendC::TPosition::position, false}; \
  }
SHMSIM_OPERAND(ub, __ubuf__, VECCALC)
SHMSIM_OPERAND(l1, __cbuf__, A1)
SHMSIM_OPERAND(l0a, __ca__, A2)
SHMSIM_OPERAND(l0b, __cb__, B2)
SHMSIM_OPERAND(l0c, __cc__, CO1)
SHMSIM_OPERAND(fixpipe_buffer, __fbuf__, C2PIPE2GM)
#undef SHMSIM_OPERAND

// One of the modes of L2, by its name or by its number.
template <typename Mode>
struct L2Use {
  __aicore__ L2Use(uint8_t number) : number(number) {}
  __aicore__ L2Use(Mode mode) : number(static_cast<uint8_t>(mode)) {}

  uint8_t number;
};

__aicore__ inline Operand gm(const __gm__ void* pointer, uint8_t l2_mode = 0) {
  constexpr auto kFirstUncached = static_cast<uint8_t>(asc_load_l2_cache_mode::NOTALLOC_KEEP);
  return {reinterpret_cast<uint64_t>(pointer), 0, AscendC::TPosition::GM,
          l2_mode >= kFirstUncached};
}

}  // namespace shmsim::ascendc::c_api

using namespace shmsim::ascendc::c_api::calls;

// Every call is a template, so that a chip refuses it only where it is used. `T` is its element
// type, if it has one, and `chips` is 2201, 3510 or Both.
#define SHMSIM_C_CALL          \
  template <typename T = void> \
  __aicore__ inline
#define SHMSIM_C_ON(chips) SHMSIM_REQUIRE(c_api::CallOf##chips, T)

// The twin of a call that waits for all pipes afterwards. Of several forms, it may have only the
// one with `arity` arguments.
#define SHMSIM_C_SYNC_OF(name, arity)                                          \
  template <typename... Arguments>                                             \
  __aicore__ inline void name##_sync(Arguments... arguments) {                 \
    static_assert((arity) == 0 || sizeof...(Arguments) == (arity),             \
                  "only the form with a count or a size has a twin in _sync"); \
    name(arguments...);                                                        \
    order_pipe(PIPE_ALL);                                                      \
  }
#define SHMSIM_C_SYNC(name) SHMSIM_C_SYNC_OF(name, 0)
