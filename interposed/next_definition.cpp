#include "interposed/next_definition.h"

#include <dlfcn.h>
#include <link.h>

namespace shmsim {
namespace {

const link_map& own_module() {
  static const char kAnyByte = 0;
  Dl_info symbol;
  void* module = nullptr;
  ::dladdr1(&kAnyByte, &symbol, &module, RTLD_DL_LINKMAP);
  return *static_cast<const link_map*>(module);
}

}  // namespace

// If none comes after this library's, the other comes before it, and so is the first.
void* find_next_definition(const char* symbol) {
  // On x86-64 conditions have two layouts, and before glibc 2.36 RTLD_NEXT finds the obsolete
  // one's.
  if (std::string_view(symbol).starts_with("pthread_cond_")) {
    if (void* current = ::dlvsym(RTLD_NEXT, symbol, "GLIBC_2.3.2")) {
      return current;
    }
  }
  void* next = ::dlsym(RTLD_NEXT, symbol);
  return next != nullptr ? next : ::dlsym(RTLD_DEFAULT, symbol);
}

bool is_loaded_before_shmsim(std::string_view library) {
  for (const link_map* module = own_module().l_prev; module != nullptr; module = module->l_prev) {
    const std::string_view path = module->l_name;
    if (path.substr(path.rfind('/') + 1).starts_with(library)) {
      return true;
    }
  }
  return false;
}

// Before glibc 2.34 its threads are a library of their own.
bool is_c_library_loaded_before_shmsim() {
  return is_loaded_before_shmsim("libc.so") || ::dlsym(RTLD_NEXT, "pthread_create") == nullptr;
}

}  // namespace shmsim
