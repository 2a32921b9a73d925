// Tells the checker of the order that a call on threads or locks gives. Unless the process is being
// checked, a note costs one test. `caller` is a return address.
#pragma once

#include "observers/checker/hosts/thread_order.h"

// The bounds of this library's code, from the linker.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], _etext[];

namespace shmsim {
inline bool is_programs_code(const void* caller) {
  return caller < __ehdr_start || caller >= _etext;
}
}  // namespace shmsim

namespace shmsim::checker {

inline thread_local bool t_noting = false;  // The program's allocator may take locks of its own.

// shmsim's own locks would order all threads that call it.
template <typename Note>
void note(const void* caller, Note with_order) {
  ThreadOrder* order = ThreadOrder::active();
  if (order != nullptr && is_programs_code(caller) && !t_noting) {
    t_noting = true;
    with_order(*order);
    t_noting = false;
  }
}

inline void note_release(const void* caller, const void* object) {
  note(caller, [&](ThreadOrder& order) { order.release(object); });
}

inline void note_acquire(const void* caller, const void* object) {
  note(caller, [&](ThreadOrder& order) { order.acquire(object); });
}

}  // namespace shmsim::checker

// These must stand in the function that the program calls. Each evaluates `call`, and returns what
// that gives.
#define SHMSIM_CALLER __builtin_return_address(0)

#define SHMSIM_ACQUIRING(object, call)                      \
  const int error = call;                                   \
  if (error == 0) {                                         \
    ::shmsim::checker::note_acquire(SHMSIM_CALLER, object); \
  }                                                         \
  return error

#define SHMSIM_RELEASING(object, call)                    \
  ::shmsim::checker::note_release(SHMSIM_CALLER, object); \
  return call

#define SHMSIM_LETTING_GO_OF(object, call)                \
  ::shmsim::checker::note_release(SHMSIM_CALLER, object); \
  const int result = call;                                \
  ::shmsim::checker::note_acquire(SHMSIM_CALLER, object); \
  return result
