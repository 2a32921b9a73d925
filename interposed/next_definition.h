// The functions that this library defines in front of another's, and whether it is in front at all.
//
// The loader binds a call to the first definition in its order of loading. An executable that
// reaches shmsim only through a library of its own, or by dlopen, has the C library first; its
// calls then go straight there, and only some of shmsim's own still come through here.
#pragma once

#include <link.h>

#include <atomic>
#include <string_view>

namespace shmsim {

// The definition that a call would reach if this library had none.
void* find_next_definition(const char* symbol);

// Locks are among the functions, so `found` is no guarded static.
inline void* next_definition(std::atomic<void*>& found, const char* symbol) {
  if (found.load(std::memory_order_relaxed) == nullptr) {
    found.store(find_next_definition(symbol), std::memory_order_relaxed);
  }
  return found.load(std::memory_order_relaxed);
}

struct Module {
  std::string_view file;                // Without its folder, and empty for the executable.
  const ElfW(Dyn) * dynamic = nullptr;  // Null if there is no such module.
};

// It allocates nothing.
Module module_at(const void* code);

// Of the library whose file's name starts so.
bool is_loaded_before_shmsim(std::string_view library);
bool is_c_library_loaded_before_shmsim();

}  // namespace shmsim

#define SHMSIM_NEXT_NAMED(function, symbol)          \
  reinterpret_cast<decltype(&function)>([] {         \
    static std::atomic<void*> found = nullptr;       \
    return ::shmsim::next_definition(found, symbol); \
  }())
#define SHMSIM_NEXT(function) SHMSIM_NEXT_NAMED(function, #function)
