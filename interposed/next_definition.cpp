#include "interposed/next_definition.h"

#include <dlfcn.h>
#include <link.h>

namespace shmsim {
namespace {

const link_map& own_module() {
  static const char kAnyByte = 0;
  dl_find_object found;
  ::_dl_find_object(const_cast<char*>(&kAnyByte), &found);
  return *found.dlfo_link_map;
}

}  // namespace

// If none comes after this library's, the other comes before it, and so is the first.
void* find_next_definition(const char* symbol) {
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

}  // namespace shmsim
